# The nightly refresh of a star schema: four dimensions in parallel, then the new facts.
# A second run changes nothing. Add data/receipts-2.csv, with line numbers from 7, and only its lines are loaded.
# To see the abort path, spoil a price in data/teas.csv.
millrace: 1
name: Warehouse refresh

connections:
  warehouse: {driver: duckdb, path: out/tea.duckdb}

stores:
  members:
    label: Member changes
    file: data/members.csv
    columns: {member: text, name: text, town: text, tier: text, changed: date}
  teas:
    label: Price list
    file: data/teas.csv
    columns: {sku: text, name: text, family: text, price: "decimal(6,2)"}
  shops:
    label: Shop list
    file: data/shops.csv
    columns: {shop: text, name: text, region: text}
  receipts:
    label: Receipt lines
    file: data/receipts-*.csv
    columns: {line_no: int, sold_on: date, shop: text, member: text, sku: text, packs: int}
  dim_date:
    label: Dates
    connection: warehouse
    table: dim_date
    key: [date_key]
    columns: {date_key: int, sold_on: date, year_no: int, month_no: int}
  dim_customer:
    label: Customers
    connection: warehouse
    table: dim_customer
    key: [member]
    columns: {customer_key: int, member: text, name: text, town: text, tier: text, valid_from: date, valid_to: date}
  dim_product:
    label: Products
    connection: warehouse
    table: dim_product
    key: [sku]
    columns: {sku: text, name: text, family: text, price: "decimal(6,2)"}
  dim_shop:
    label: Shops
    connection: warehouse
    table: dim_shop
    key: [shop]
    columns: {shop: text, name: text, region: text}
  fact_sales:
    label: Sales
    connection: warehouse
    table: fact_sales
    key: [line_no]
    columns: {line_no: int, date_key: int, customer_key: int, sku: text, shop: text, packs: int, amount: "decimal(12,2)"}
  strays:
    label: Lines without a customer
    connection: warehouse
    table: strays

processes:
  load_dates:
    label: Load dates
    tasks:
      read_days: {kind: input, label: Read receipts, store: receipts}
      days: {kind: aggregate, label: Each day once, from: read_days, by: [sold_on]}
      describe_days:
        kind: derive
        label: Describe the day
        from: days
        set:
          year_no: extract(year FROM sold_on)
          month_no: extract(month FROM sold_on)
          date_key: year_no * 10000 + month_no * 100 + extract(day FROM sold_on)
      write_dates: {kind: output, label: Write dates, from: describe_days, store: dim_date, mode: upsert}
  load_customers:
    label: Load customers
    tasks:
      read_members: {kind: input, label: Read changes, store: members}
      write_customers:
        kind: output
        label: Keep history
        from: read_members
        store: dim_customer
        mode: scd2
        history: {surrogate: customer_key, effective: changed, from: valid_from, to: valid_to}
  load_products:
    label: Load products
    tasks:
      read_teas: {kind: input, label: Read prices, store: teas}
      tidy_teas: {kind: derive, label: Tidy families, from: read_teas, set: {family: initcap(trim(family))}}
      write_products: {kind: output, label: Write products, from: tidy_teas, store: dim_product, mode: upsert}
  load_shops:
    label: Load shops
    tasks:
      read_shops: {kind: input, label: Read shops, store: shops}
      write_shops: {kind: output, label: Write shops, from: read_shops, store: dim_shop, mode: upsert}
  load_sales:
    label: Load new sales
    tasks:
      read_lines: {kind: input, label: Read new lines, store: receipts, watermark: line_no}
      find_customer:
        kind: lookup
        label: Customer on that day
        from: read_lines
        store: dim_customer
        match: {member: member}
        where: valid_from <= sold_on AND (valid_to IS NULL OR sold_on < valid_to)
        take: {customer_key: customer_key}
      find_date: {kind: lookup, label: Find date, from: find_customer, store: dim_date, match: {sold_on: sold_on}, take: {date_key: date_key}}
      find_price: {kind: lookup, label: Find price, from: find_date, store: dim_product, match: {sku: sku}, take: {price: price}}
      add_up: {kind: derive, label: Work out amount, from: find_price, set: {amount: packs * price}}
      write_sales: {kind: output, label: Add sales, from: add_up, store: fact_sales}
      keep_strays: {kind: output, label: Keep strays, from: find_customer.missing, store: strays}

control:
  begin: {kind: start, label: Nightly, next: dimensions}
  dimensions:
    kind: subprocess
    label: Load dimensions
    next: facts
    abort: failed
    control:
      begin: {kind: start, label: Start, next: fork}
      fork: {kind: and, label: All at once, next: [dates, customers, products, shops]}
      dates: {kind: run, process: load_dates, next: meet}
      customers: {kind: run, process: load_customers, next: meet}
      products: {kind: run, process: load_products, next: meet}
      shops: {kind: run, process: load_shops, next: meet}
      meet: {kind: and, label: All done, next: done}
      done: {kind: end, label: Loaded}
  facts: {kind: run, process: load_sales, timeout: 10m, next: any_strays}
  any_strays:
    kind: xor
    label: Any strays?
    next:
      - {to: tell, when: "rows('keep_strays') > 0"}
      - {to: done}
  tell: {kind: message, label: Report strays, text: Some lines have no known customer., store: strays, columns: [line_no, sold_on, member], next: done}
  done: {kind: end, label: Refreshed}
  failed: {kind: end, label: No facts loaded, error: "A dimension failed, so no facts were loaded."}

stakeholders:
  analyst: {label: Sales analyst, description: Reports on sales by customer and by tea.}
  operator: {label: Warehouse operator, description: Runs the refresh and mends its sources.}

concepts:
  sale: {label: Sale, description: Some packs of one tea on one receipt., stores: [receipts, fact_sales]}
  customer: {label: Customer, description: A member of the tea club., stores: [members, dim_customer]}
  product: {label: Product, description: A tea as it is packed and priced., stores: [teas, dim_product]}

roles:
  sales_loader: {label: Sales loader, process: load_sales, description: Adds each receipt line exactly once., owner: operator}
  reporting:
    label: Reporting
    stakeholder: analyst
    relates:
      - {to: fact_sales, as: dependent, wrt: [amount], due_to: The weekly sales report}

goals:
  sound_facts:
    label: Sound facts
    purpose: Every sale counts once, at a known shop.
    stakeholder: analyst
    dimension: correctness
    questions: ["Is any line loaded twice?", "Does any sale lack its shop or its customer?"]
    factors:
      twice: {label: Repeated lines, measure: duplicates, store: fact_sales, max: 0, abort: true}
      no_shop: {label: Sales at no shop, measure: orphans, store: fact_sales, columns: [shop], parent: dim_shop, max: 0}
      turned_away: {label: Lines turned away, measure: reject_rate, task: find_customer, max: 20%}
  ready_by_morning:
    label: Ready by morning
    purpose: The refresh ends before the shops open.
    stakeholder: operator
    dimension: efficiency
    questions: ["How long does a refresh take?"]
    factors:
      whole_run: {label: Time of a refresh, measure: duration, max: 30m}
