# The processes and the control flow of warehouse.etl.yaml, with a Parquet file in place of each table.
# Spark works on files, so this one runs on every engine: millrace run warehouse-files.etl.yaml --engine spark
millrace: 1
name: Warehouse refresh, in Parquet files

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
    file: out/dim_date.parquet
    key: [date_key]
    columns: {date_key: int, sold_on: date, year_no: int, month_no: int}
  dim_customer:
    label: Customers
    file: out/dim_customer.parquet
    key: [member]
    columns: {customer_key: int, member: text, name: text, town: text, tier: text, valid_from: date, valid_to: date}
  dim_product:
    label: Products
    file: out/dim_product.parquet
    key: [sku]
    columns: {sku: text, name: text, family: text, price: "decimal(6,2)"}
  dim_shop:
    label: Shops
    file: out/dim_shop.parquet
    key: [shop]
    columns: {shop: text, name: text, region: text}
  fact_sales:
    label: Sales
    file: out/fact_sales.parquet
    key: [line_no]
    columns: {line_no: int, date_key: int, customer_key: int, sku: text, shop: text, packs: int, amount: "decimal(12,2)"}
  strays:
    label: Lines without a customer
    file: out/strays.parquet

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

goals:
  sound_facts:
    label: Sound facts
    purpose: Every sale counts once.
    dimension: correctness
    factors:
      twice: {label: Repeated lines, measure: duplicates, store: fact_sales, max: 0, abort: true}
