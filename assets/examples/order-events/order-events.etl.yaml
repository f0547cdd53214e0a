# Each order event is handled as it arrives: the order is tracked, its customer rated, and a shipment timed and costed.
# Start it with `millrace serve`, then copy the files of data/order-events into the inbox folder, or post one to the web adapter.
millrace: 1
name: Order events
params: {listen: "127.0.0.1:8421"}

connections:
  warehouse: {driver: duckdb, path: out/order-events.duckdb}

stores:
  order_event:
    label: Order event
    event: true
    record: //Order
    sample: data/order-events/*.xml
    columns:
      order_id: {type: int, path: "@Id"}
      customer: {type: text, path: "@Customer"}
      status: {type: text, path: Status}
      changed: {type: timestamp, path: Time}
  orders:
    label: Orders
    connection: warehouse
    table: orders
    key: [order_id]
    columns: {order_id: int, customer: text, status: text, placed: timestamp}
  ratings:
    label: Customer ratings
    connection: warehouse
    table: ratings
    key: [customer]
    columns: {customer: text, rating: int}
  cycle_times:
    label: Cycle times
    connection: warehouse
    table: cycle_times
    key: [order_id]
    columns: {order_id: int, hours: int}
  costs:
    label: Order costs
    connection: warehouse
    table: costs
    key: [order_id]
    columns: {order_id: int, cost: "decimal(10,2)"}
  late_orders:
    label: Late orders
    connection: warehouse
    table: late_orders
    columns: {order_id: int, customer: text}
  order_counts:
    label: Orders by status
    connection: warehouse
    table: order_counts
    columns: {status: text, orders: int}

processes:
  track_order:
    label: Track order
    tasks:
      take_change: {kind: input, label: Take change, store: order_event}
      find_order: {kind: lookup, label: Find order, from: take_change, store: orders, match: {order_id: order_id}, take: {placed: placed}, missing: keep}
      date_order: {kind: derive, label: Date a new order, from: find_order, set: {placed: "coalesce(placed, changed)"}}
      save_order: {kind: output, label: Save order, from: date_order, store: orders, mode: upsert}
  rate_customer:
    label: Rate customer
    tasks:
      take_conduct: {kind: input, label: Take change, store: order_event}
      find_rating: {kind: lookup, label: Find rating, from: take_conduct, store: ratings, match: {customer: customer}, take: {so_far: rating}, missing: keep}
      rerate:
        kind: derive
        label: Adjust rating
        note: A cancellation takes a third, so the order of events matters.
        from: find_rating
        set:
          so_far: coalesce(so_far, 30)
          rating: CASE status WHEN 'placed' THEN so_far + 9 WHEN 'shipped' THEN so_far + 3 WHEN 'cancelled' THEN so_far - div(so_far, 3) ELSE so_far END
      save_rating: {kind: output, label: Save rating, from: rerate, store: ratings, mode: upsert}
  time_cycle:
    label: Time cycle
    tasks:
      take_shipment: {kind: input, label: Take shipment, store: order_event}
      find_start: {kind: lookup, label: Find start, from: take_shipment, store: orders, match: {order_id: order_id}, take: {placed: placed}}
      count_hours: {kind: derive, label: Count hours, from: find_start, set: {hours: "div(date_diff('minute', placed, changed), 60)"}}
      save_time: {kind: output, label: Save cycle time, from: count_hours, store: cycle_times, mode: upsert}
  cost_order:
    label: Cost order
    tasks:
      take_timed: {kind: input, label: Take shipment, store: order_event}
      find_time: {kind: lookup, label: Find cycle time, from: take_timed, store: cycle_times, match: {order_id: order_id}, take: {hours: hours}}
      price_hours: {kind: derive, label: Price the hours, from: find_time, set: {cost: "CAST(5 + hours * 0.25 AS decimal(10,2))"}}
      save_cost: {kind: output, label: Save cost, from: price_hours, store: costs, mode: upsert}
  flag_late:
    label: Flag late order
    tasks:
      take_late: {kind: input, label: Take shipment, store: order_event}
      save_late: {kind: output, label: List as late, from: take_late, store: late_orders}
  count_orders:
    label: Count orders
    tasks:
      read_orders: {kind: input, label: Read orders, store: orders}
      by_status: {kind: aggregate, label: Count by status, from: read_orders, by: [status], set: {orders: count(*)}}
      save_counts: {kind: output, label: Save counts, from: by_status, store: order_counts, mode: replace}

events:
  adapters:
    inbox: {kind: folder, label: Inbox, path: inbox}
    web: {kind: http, label: Web shop, listen: "${listen}"}
  etlets:
    track:
      label: Track order
      process: track_order
      serialize: /*/Order/@Id
      scope: flow
      triggers: [{event: ORDER_PLACED}, {event: ORDER_SHIPPED}, {event: ORDER_CANCELLED}]
    rate:
      label: Rate customer
      process: rate_customer
      serialize: /*/Order/@Customer
      triggers: [{selector: //Order}]
    cycle:
      label: Time cycle
      process: time_cycle
      triggers: [{event: ORDER_SHIPPED}]
    cost:
      label: Cost order
      process: cost_order
      triggers: [{after: cycle, outcome: success}]
    flag:
      label: Flag late order
      process: flag_late
      triggers: [{evaluator: limit, result: 1}]
    count:
      label: Count orders
      process: count_orders
      triggers: [{every: 10m}]
  evaluators:
    limit:
      label: Cycle time limit
      after: cycle
      over: count_hours
      result: CASE WHEN hours > 48 THEN 1 ELSE 0 END
      answer: [{result: 1, publish: alerts.late}]
