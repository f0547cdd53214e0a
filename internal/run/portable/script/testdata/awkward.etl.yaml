millrace: 1
name: "Awkward\nDROP TABLE x; -- ${ \\"
stores:
  sales: {file: sales.csv, columns: {id: int, "it's; a \"name\"": text, Order: "decimal(8,2)", tags: text}}
  kinds: {columns: {tag: text, label: text}, rows: [[a, "x'; $$ :y \\"], [b, bee], [null, none]]}
  totals: {file: totals.csv, columns: {label: text, total: "decimal(38,2)"}}
  best: {file: best.csv}
  bad: {file: bad.csv}
processes:
  load:
    label: "*/ \\\n\\q"
    tasks:
      read: {kind: input, store: sales}
      reasons: {kind: script, from: {e: read.error}, sql: "SELECT line, error FROM e"}
      keep_bad: {kind: output, from: reasons, store: bad, mode: replace}
      select: {kind: filter, from: read, where: '"Order" > 0'}
      named: {kind: script, from: {s: select}, sql: 'SELECT *, tags AS tag FROM s'}
      labelled: {kind: lookup, from: named, store: kinds, match: {tag: tag}, take: {label: label}, missing: drop}
      summed: {kind: script, from: {l: labelled}, sql: 'SELECT label, sum("Order") AS total FROM l GROUP BY label'}
      keep_totals: {kind: output, from: summed, store: totals, mode: upsert, key: [label]}
      ranked: {kind: script, from: {s: select}, sql: 'SELECT id, rank() OVER (ORDER BY "it''s; a ""name""" DESC) AS place FROM s'}
      keep_best: {kind: output, from: ranked, store: best, mode: append}
