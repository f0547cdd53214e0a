<Event id="e1" type="ORDER_PLACED">
  <Order Id="1001" Customer="Joe">
    <Status>placed</Status>
    <Time>2024-03-04 09:00:00</Time>
  </Order>
</Event>
