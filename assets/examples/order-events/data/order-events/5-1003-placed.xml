<Event id="e5" type="ORDER_PLACED">
  <Order Id="1003" Customer="Alex">
    <Status>placed</Status>
    <Time>2024-03-08 08:00:00</Time>
  </Order>
</Event>
