<Event id="e3" type="ORDER_SHIPPED">
  <Order Id="1001" Customer="Joe">
    <Status>shipped</Status>
    <Time>2024-03-05 15:00:00</Time>
  </Order>
</Event>
