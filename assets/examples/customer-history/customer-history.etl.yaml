# A type 2 dimension: each change of town or tier ends a customer's open version and starts another.
# Run it as it is, then with --set month=02 and --set month=03. Running a month again changes nothing.
millrace: 1
name: Customer history
params: {month: "01"}

connections:
  warehouse: {driver: duckdb, path: out/history.duckdb}

stores:
  extract:
    label: Monthly extract
    file: data/customers-2024-${month}.jsonl
    columns: {code: text, town: text, tier: text, changed: date}
  dim_customer:
    label: Customer versions
    connection: warehouse
    table: dim_customer
    key: [code]
    columns: {customer_key: int, code: text, town: text, tier: text, valid_from: date, valid_to: date}

processes:
  keep_history:
    label: Keep history
    tasks:
      read: {kind: input, label: Read extract, store: extract}
      tidy: {kind: derive, label: Tidy spelling, from: read, set: {town: initcap(trim(town)), tier: lower(tier)}}
      write:
        kind: output
        label: Write versions
        from: tidy
        store: dim_customer
        mode: scd2
        history: {surrogate: customer_key, effective: changed, from: valid_from, to: valid_to}
