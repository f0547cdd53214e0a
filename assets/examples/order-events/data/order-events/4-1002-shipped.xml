<Event id="e4" type="ORDER_SHIPPED">
  <Order Id="1002" Customer="Alex">
    <Status>shipped</Status>
    <Time>2024-03-07 16:30:00</Time>
  </Order>
</Event>
