# A tea and coffee wholesaler's orders, loaded into a star in out/warehouse.duckdb.
# Every target is replaced, so you can run it as often as you like.
millrace: 1
name: Sales star

connections:
  warehouse: {driver: duckdb, path: out/warehouse.duckdb}

stores:
  order_lines:
    label: Order lines
    file: data/order_lines.csv
    columns: {order_no: int, ordered_on: date, customer: text, product: text, quantity: int, discount: "decimal(3,2)", status: text}
  customers:
    label: Customers
    file: data/customers.csv
    columns: {customer_key: int, code: text, company: text, city: text, country: text, terms_days: int}
  products:
    label: Products
    file: data/products.csv
    columns: {product_key: int, sku: text, title: text, category: text, price: "decimal(8,2)"}

  fact_sales:
    label: Sales facts
    connection: warehouse
    table: fact_sales
    columns: {order_no: int, ordered_on: date, customer_key: int, product_key: int, quantity: int, amount: "decimal(12,2)"}
  dim_customer:
    label: Customer dimension
    connection: warehouse
    table: dim_customer
    key: [customer_key]
    columns: {customer_key: int, code: text, company: text, city: text, country: text}
  dim_product:
    label: Product dimension
    connection: warehouse
    table: dim_product
    key: [product_key]
    columns: {product_key: int, sku: text, title: text, category: text, list_price: "decimal(8,2)"}
  held_lines: {label: Held lines, connection: warehouse, table: held_lines}
  category_sales: {label: Sales by category, connection: warehouse, table: category_sales}

processes:
  load_sales:
    label: Load sales
    tasks:
      read_lines: {kind: input, label: Read order lines, store: order_lines}
      shipped: {kind: filter, label: Keep shipped, from: read_lines, where: "status = 'shipped'"}
      find_customer:
        kind: lookup
        label: Find customer
        from: shipped
        store: customers
        match: {customer: code}
        take: {customer_key: customer_key}
      find_product:
        kind: lookup
        label: Find product
        from: find_customer
        store: products
        match: {product: sku}
        take: {product_key: product_key, price: price}
      price_line:
        kind: derive
        label: Work out amount
        from: find_product
        set: {amount: "round(quantity * price * (1 - discount), 2)"}
      write_sales: {kind: output, label: Write sales, from: price_line, store: fact_sales, mode: replace}
      # Two lines come from a customer who is not on the list yet.
      hold_lines: {kind: output, label: Hold unknown, from: find_customer.missing, store: held_lines, mode: replace}

  load_dimensions:
    label: Load dimensions
    tasks:
      read_customers: {kind: input, label: Read customers, store: customers}
      drop_terms: {kind: select, label: Drop payment terms, from: read_customers, drop: [terms_days]}
      write_customers: {kind: output, label: Write customers, from: drop_terms, store: dim_customer, mode: replace}
      read_products: {kind: input, label: Read products, store: products}
      name_price: {kind: select, label: Rename price, from: read_products, rename: {price: list_price}}
      write_products: {kind: output, label: Write products, from: name_price, store: dim_product, mode: replace}

  summarise:
    label: Summarise
    tasks:
      read_sales: {kind: input, label: Read sales, store: fact_sales}
      read_catalogue: {kind: input, label: Read catalogue, store: dim_product}
      add_category:
        kind: join
        label: Add category
        from: read_sales
        with: read_catalogue
        match: {product_key: product_key}
        take: {category: category}
      total:
        kind: aggregate
        label: Total by category
        from: add_category
        by: [category]
        set: {lines: count(*), units: sum(quantity), revenue: sum(amount)}
      write_totals: {kind: output, label: Write totals, from: total, store: category_sales, mode: replace}
