# Each filter reads the source, and a join keeps the rows that passed both.
# The three blueprints examples load the same rows: compare their measures.
millrace: 1
name: Two filters side by side

stores:
  DSA_PS:
    label: Part supplies
    file: data/part_supplies.csv
    columns: {PKEY: int, SUPPKEY: int, DATE: date, QTY: int, COST: "decimal(10,2)"}
  DW_V1: {label: Cost per part, file: out/parallel_costs.csv}

processes:
  load:
    label: Load costs
    tasks:
      read: {kind: input, label: Read supplies, store: DSA_PS}
      recent: {kind: filter, label: Recent, from: read, where: "DATE > DATE '2004-01-01'"}
      delivered: {kind: filter, label: Delivered, from: read, where: QTY > 0}
      meet:
        kind: join
        label: Passed both
        from: recent
        with: delivered
        match: {PKEY: PKEY, SUPPKEY: SUPPKEY, DATE: DATE, QTY: QTY, COST: COST}
      total: {kind: aggregate, label: Sum costs, from: meet, by: [PKEY], set: {SUM_COSTS: sum(COST)}}
      write: {kind: output, label: Write costs, from: total, store: DW_V1, mode: replace}
