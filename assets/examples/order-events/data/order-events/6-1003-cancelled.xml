<Event id="e6" type="ORDER_CANCELLED">
  <Order Id="1003" Customer="Alex">
    <Status>cancelled</Status>
    <Time>2024-03-08 08:00:01</Time>
  </Order>
</Event>
