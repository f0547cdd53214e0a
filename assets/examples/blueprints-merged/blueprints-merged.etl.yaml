# One filter holds both conditions.
# The three blueprints examples load the same rows: compare their measures.
millrace: 1
name: One merged filter

stores:
  DSA_PS:
    label: Part supplies
    file: data/part_supplies.csv
    columns: {PKEY: int, SUPPKEY: int, DATE: date, QTY: int, COST: "decimal(10,2)"}
  DW_V1: {label: Cost per part, file: out/merged_costs.csv}

processes:
  load:
    label: Load costs
    tasks:
      read: {kind: input, label: Read supplies, store: DSA_PS}
      both: {kind: filter, label: Recent and delivered, from: read, where: "DATE > DATE '2004-01-01' AND QTY > 0"}
      total: {kind: aggregate, label: Sum costs, from: both, by: [PKEY], set: {SUM_COSTS: sum(COST)}}
      write: {kind: output, label: Write costs, from: total, store: DW_V1, mode: replace}
