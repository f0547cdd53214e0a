# Four lookups in a row swap each natural key of a ticket sale for a surrogate key.
# Step it in the Petri net view: three rows, four transitions, twelve firings.
millrace: 1
name: Surrogate key pipeline

stores:
  tickets:
    label: Ticket sales
    columns: {route: text, vessel: text, fare: text, channel: text, passengers: int}
    rows:
      - [harbour, heron, adult, kiosk, 4]
      - [island, tern, child, web, 2]
      - [estuary, puffin, group, phone, 18]
  routes:
    label: Routes
    columns: {sk: int, code: text}
    rows: [[11, estuary], [12, harbour], [13, island]]
  vessels:
    label: Vessels
    columns: {sk: int, code: text}
    rows: [[21, heron], [22, puffin], [23, tern]]
  fares:
    label: Fares
    columns: {sk: int, code: text}
    rows: [[31, adult], [32, child], [33, group]]
  channels:
    label: Channels
    columns: {sk: int, code: text}
    rows: [[41, kiosk], [42, phone], [43, web]]
  ticket_facts: {label: Ticket facts, file: out/ticket_facts.csv}

processes:
  load_tickets:
    label: Load tickets
    tasks:
      read: {kind: input, label: Read tickets, store: tickets}
      route_key: {kind: lookup, label: Route key, from: read, store: routes, match: {route: code}, take: {route: sk}}
      vessel_key: {kind: lookup, label: Vessel key, from: route_key, store: vessels, match: {vessel: code}, take: {vessel: sk}}
      fare_key: {kind: lookup, label: Fare key, from: vessel_key, store: fares, match: {fare: code}, take: {fare: sk}}
      channel_key: {kind: lookup, label: Channel key, from: fare_key, store: channels, match: {channel: code}, take: {channel: sk}}
      write: {kind: output, label: Write facts, from: channel_key, store: ticket_facts, mode: replace}
