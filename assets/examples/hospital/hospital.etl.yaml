# The hospital case from the metamodel for warehouse processes, with made-up figures: bed counts arrive as
# fixed-width text, reports that came twice are thrown out, and the rest are totalled by hospital and day.
millrace: 1
name: Hospital beds

connections:
  warehouse: {driver: duckdb, path: out/hospital.duckdb}

stores:
  reports:
    label: Bed reports
    file: data/beds.dat
    columns:
      hospital: {type: int, width: 3}
      reported: {type: date, width: 8, format: "%Y%m%d"}
      class_a: {type: int, width: 4}
      class_b: {type: int, width: 4}
      class_c: {type: int, width: 4}
  buffer: {label: Buffer, connection: warehouse, table: buffer, key: [hospital, reported]}
  class_info: {label: Beds by class, connection: warehouse, table: class_info}
  bed_totals: {label: Bed totals, connection: warehouse, table: bed_totals}

processes:
  loading:
    label: Loading
    tasks:
      read_reports: {kind: input, label: Read reports, store: reports}
      fill_buffer: {kind: output, label: Fill buffer, from: read_reports, store: buffer, mode: replace}
  cleaning:
    label: Cleaning
    tasks:
      read_buffer: {kind: input, label: Read buffer, store: buffer}
      sent_twice:
        kind: script
        label: Find double reports
        from: {reports: read_buffer}
        sql: |
          SELECT hospital, reported
          FROM reports
          GROUP BY hospital, reported
          HAVING count(*) > 1
      purge: {kind: output, label: Delete them, from: sent_twice, store: buffer, mode: delete}
  computation:
    label: Computation
    tasks:
      read_clean: {kind: input, label: Read clean reports, store: buffer}
      name_classes: {kind: select, label: Name classes, from: read_clean, rename: {class_a: A, class_b: B, class_c: C}}
      by_class: {kind: unpivot, label: A row per class, from: name_classes, columns: [A, B, C], name: class, value: beds}
      has_beds: {kind: filter, label: "Has beds?", from: by_class, where: beds <> 0}
      write_classes: {kind: output, label: Write classes, from: has_beds, store: class_info, mode: replace}
  aggregation:
    label: Aggregation
    tasks:
      read_classes: {kind: input, label: Read classes, store: class_info}
      add_up: {kind: aggregate, label: Total beds, from: read_classes, by: [hospital, reported], set: {beds: sum(beds)}}
      write_totals: {kind: output, label: Write totals, from: add_up, store: bed_totals, mode: replace}
