# Every operator and write mode, over rows with NULLs and duplicates.
millrace: 1
name: Every kind
stores:
  sale:
    columns: {id: int, shop: text, qty: int, tags: text}
    rows: [[1, a, 5, "x,y"], [2, a, 0, x], [2, a, 0, x], [3, b, null, null], [4, null, 7, "7"], [5, c, 7, ""], [6, null, null, "8"]]
  shop:
    columns: {code: text, town: text, floor: int}
    rows: [[a, Oslo, 1], [a, Bern, 6], [a, Bern, 6], [b, null, null], [null, Lima, 2], [d, Rome, 3]]
  town: {columns: {code: text, name: text}, rows: [[a, Oslo], [b, null]]}
  past:
    columns: {sk: int, shop: text, qty: int, since: date, until: date}
    rows: [[1, a, 1, 2023-01-01, 2023-06-01], [2, a, 2, 2023-06-01, null], [3, c, 7, 2023-01-01, null], [4, null, 1, 2023-01-01, null]]
  stock: {file: stock.csv, columns: {shop: text, qty: int, memo: text}}
  ledger: {file: ledger.csv, columns: {shop: text, qty: int, memo: text}}
  gone: {file: gone.csv, columns: {shop: text, qty: int, memo: text}}
  versions: {file: versions.csv, columns: {sk: int, shop: text, qty: int, since: date, until: date}}
  kept_rows: {file: kept.csv}
  kept_rejected_rows: {file: kept_rejected.csv}
  negated_rows: {file: negated.csv}
  negated_rejected_rows: {file: negated_rejected.csv}
  routed_big_rows: {file: routed_big.csv}
  routed_of_a_rows: {file: routed_of_a.csv}
  routed_default_rows: {file: routed_default.csv}
  derived_rows: {file: derived.csv}
  derived_error_rows: {file: derived_error.csv}
  picked_rows: {file: picked.csv}
  pieces_rows: {file: pieces.csv}
  numbered_rows: {file: numbered.csv}
  found_rows: {file: found.csv}
  found_missing_rows: {file: found_missing.csv}
  lenient_rows: {file: lenient.csv}
  first_rows: {file: first.csv}
  first_missing_rows: {file: first_missing.csv}
  nearest_rows: {file: nearest.csv}
  nearest_missing_rows: {file: nearest_missing.csv}
  join_inner_rows: {file: join_inner.csv}
  join_left_rows: {file: join_left.csv}
  join_right_rows: {file: join_right.csv}
  join_full_rows: {file: join_full.csv}
  join_semi_rows: {file: join_semi.csv}
  join_anti_rows: {file: join_anti.csv}
  join_where_rows: {file: join_where.csv}
  join_cross_rows: {file: join_cross.csv}
  minus_rows: {file: minus.csv}
  both_rows: {file: both.csv}
  totals_rows: {file: totals.csv}
  grand_rows: {file: grand.csv}
  once_rows: {file: once.csv}
  once_duplicates_rows: {file: once_duplicates.csv}
  ranked_rows: {file: ranked.csv}
  top_rows: {file: top.csv}
  counted_rows: {file: counted.csv}
  wide_rows: {file: wide.csv}
  long_rows: {file: long.csv}
  query_rows: {file: query.csv}
processes:
  shape:
    tasks:
      read: {kind: input, store: sale}
      shops: {kind: input, store: shop}
      kept: {kind: filter, from: read, where: "qty > 0 AND (shop = 'a' OR NOT id < 5)"}
      put_kept: {kind: output, from: kept, store: kept_rows, mode: replace}
      put_kept_rejected: {kind: output, from: kept.rejected, store: kept_rejected_rows, mode: replace}
      negated: {kind: filter, from: read, where: "NOT (qty > 0 AND shop IN ('a', 'c')) OR tags IS NULL"}
      put_negated: {kind: output, from: negated, store: negated_rows, mode: replace}
      put_negated_rejected: {kind: output, from: negated.rejected, store: negated_rejected_rows, mode: replace}
      routed: {kind: route, from: read, cases: {big: qty > 5, of_a: "shop = 'a'"}}
      put_routed_big: {kind: output, from: routed.big, store: routed_big_rows, mode: replace}
      put_routed_of_a: {kind: output, from: routed.of_a, store: routed_of_a_rows, mode: replace}
      put_routed_default: {kind: output, from: routed.default, store: routed_default_rows, mode: replace}
      derived: {kind: derive, from: read, set: {each: "div(10, qty)", qty: qty + 1, origin: "'it''s'"}}
      put_derived: {kind: output, from: derived, store: derived_rows, mode: replace}
      put_derived_error: {kind: output, from: derived.error, store: derived_error_rows, mode: replace}
      picked: {kind: select, from: read, drop: [tags], rename: {qty: "Units sold"}}
      put_picked: {kind: output, from: picked, store: picked_rows, mode: replace}
      pieces: {kind: split, from: read, column: tags, separator: ",", rows: true}
      put_pieces: {kind: output, from: pieces, store: pieces_rows, mode: replace}
      numbered: {kind: sequence, from: read, column: n, order: [qty desc], start: 10}
      put_numbered: {kind: output, from: numbered, store: numbered_rows, mode: replace}
      found: {kind: lookup, from: read, store: town, match: {shop: code}, take: {shop: name}}
      put_found: {kind: output, from: found, store: found_rows, mode: replace}
      put_found_missing: {kind: output, from: found.missing, store: found_missing_rows, mode: replace}
      lenient: {kind: lookup, from: read, store: town, match: {shop: code}, take: {town: name}, missing: keep}
      put_lenient: {kind: output, from: lenient, store: lenient_rows, mode: replace}
      first: {kind: lookup, from: read, store: shop, match: {shop: code}, take: {town: town}, duplicates: first, order: [floor desc]}
      put_first: {kind: output, from: first, store: first_rows, mode: replace}
      put_first_missing: {kind: output, from: first.missing, store: first_missing_rows, mode: replace}
      nearest: {kind: lookup, from: read, store: shop, match: {shop: code}, take: {town: town}, where: floor > qty, duplicates: first, order: [floor]}
      put_nearest: {kind: output, from: nearest, store: nearest_rows, mode: replace}
      put_nearest_missing: {kind: output, from: nearest.missing, store: nearest_missing_rows, mode: replace}
      join_inner: {kind: join, from: read, with: shops, type: inner, match: {shop: code}}
      put_join_inner: {kind: output, from: join_inner, store: join_inner_rows, mode: replace}
      join_left: {kind: join, from: read, with: shops, type: left, match: {shop: code}}
      put_join_left: {kind: output, from: join_left, store: join_left_rows, mode: replace}
      join_right: {kind: join, from: read, with: shops, type: right, match: {shop: code}}
      put_join_right: {kind: output, from: join_right, store: join_right_rows, mode: replace}
      join_full: {kind: join, from: read, with: shops, type: full, match: {shop: code}}
      put_join_full: {kind: output, from: join_full, store: join_full_rows, mode: replace}
      join_semi: {kind: join, from: read, with: shops, type: semi, match: {shop: code}}
      put_join_semi: {kind: output, from: join_semi, store: join_semi_rows, mode: replace}
      join_anti: {kind: join, from: read, with: shops, type: anti, match: {shop: code}}
      put_join_anti: {kind: output, from: join_anti, store: join_anti_rows, mode: replace}
      join_where: {kind: join, from: read, with: shops, type: full, match: {shop: code}, where: "coalesce(qty, 9) > coalesce(floor, 0)"}
      put_join_where: {kind: output, from: join_where, store: join_where_rows, mode: replace}
      join_cross: {kind: join, from: read, with: shops, type: cross}
      put_join_cross: {kind: output, from: join_cross, store: join_cross_rows, mode: replace}
      minus: {kind: difference, from: read, with: kept}
      put_minus: {kind: output, from: minus, store: minus_rows, mode: replace}
      both: {kind: union, from: [kept, picked], distinct: true}
      put_both: {kind: output, from: both, store: both_rows, mode: replace}
      totals: {kind: aggregate, from: read, by: [shop], set: {n: count(*), most: max(qty), twice: "sum(qty * 2) + 1", kinds: count(DISTINCT id)}}
      put_totals: {kind: output, from: totals, store: totals_rows, mode: replace}
      nothing: {kind: filter, from: read, where: id < 0}
      grand: {kind: aggregate, from: nothing, set: {n: count(*), units: sum(qty)}}
      put_grand: {kind: output, from: grand, store: grand_rows, mode: replace}
      once: {kind: distinct, from: read, by: [shop], order: [qty]}
      put_once: {kind: output, from: once, store: once_rows, mode: replace}
      put_once_duplicates: {kind: output, from: once.duplicates, store: once_duplicates_rows, mode: replace}
      ranked: {kind: window, from: read, by: [shop], order: [qty], set: {place: rank(), whole: sum(qty), so_far: running_sum(qty)}}
      put_ranked: {kind: output, from: ranked, store: ranked_rows, mode: replace}
      top: {kind: sort, from: read, order: [qty desc], limit: 3}
      put_top: {kind: output, from: top, store: top_rows, mode: replace}
      sorted: {kind: sort, from: read, order: [qty desc]}
      slim: {kind: select, from: sorted, keep: [id]}
      counted: {kind: sequence, from: slim, column: n}
      put_counted: {kind: output, from: counted, store: counted_rows, mode: replace}
      wide: {kind: pivot, from: read, by: [id], column: shop, values: {in_a: a, in_b: b}, aggregate: sum(qty)}
      put_wide: {kind: output, from: wide, store: wide_rows, mode: replace}
      long: {kind: unpivot, from: read, columns: [id, qty], name: what, value: amount}
      put_long: {kind: output, from: long, store: long_rows, mode: replace}
      query: {kind: script, from: {s: read}, sql: "WITH t AS (SELECT shop, sum(qty) AS units FROM s GROUP BY shop) SELECT a.shop, b.units FROM t a LEFT JOIN t b ON a.units < b.units WHERE EXISTS (SELECT 1 FROM s WHERE s.shop = a.shop) UNION ALL SELECT 'z', 0"}
      put_query: {kind: output, from: query, store: query_rows, mode: replace}
      fill_stock: {kind: output, from: kept.rejected, store: stock, map: {shop: shop, qty: id}, mode: replace}
      fill_ledger: {kind: output, from: kept.rejected, store: ledger, map: {shop: shop, qty: id}, mode: replace}
      fill_gone: {kind: output, from: kept.rejected, store: gone, map: {shop: shop, qty: id}, mode: replace}
      read_past: {kind: input, store: past}
      fill_versions: {kind: output, from: read_past, store: versions, mode: replace}
  change:
    tasks:
      reread: {kind: input, store: sale}
      latest: {kind: aggregate, from: reread, by: [shop], set: {qty: max(qty)}}
      upsert: {kind: output, from: latest, store: stock, mode: upsert, key: [shop]}
      update: {kind: output, from: latest, store: ledger, mode: update, key: [shop]}
      few: {kind: filter, from: reread, where: "id < 3 OR id > 5"}
      delete: {kind: output, from: few, store: gone, mode: delete, key: [shop]}
      dated: {kind: derive, from: latest, set: {day: "DATE '2024-01-01'"}}
      history: {kind: output, from: dated, store: versions, mode: scd2, key: [shop], history: {surrogate: sk, effective: day, from: since, to: until}}
