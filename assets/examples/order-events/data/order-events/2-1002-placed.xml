<Event id="e2" type="ORDER_PLACED">
  <Order Id="1002" Customer="Alex">
    <Status>placed</Status>
    <Time>2024-03-04 10:30:00</Time>
  </Order>
</Event>
