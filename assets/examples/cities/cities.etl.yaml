# A city dimension from an export as a spreadsheet saves it. Missing regions are filled in from a gazetteer,
# each region is found by its name or its code, and what cannot be placed is kept for someone to look at.
millrace: 1
name: City dimension

connections:
  warehouse: {driver: sqlite, path: out/cities.sqlite}

stores:
  addresses:
    label: Delivery addresses
    file: data/addresses.csv
    columns: {City: text, Region: text, Country: text, Postcode: text}
  gazetteer: {label: Gazetteer, file: data/gazetteer.tsv, columns: {city: text, country: text, region: text}}
  regions:
    label: Regions
    file: data/regions.xml
    record: //region
    columns:
      RegionKey: {type: int, path: "@key"}
      Name: {type: text, path: "@name"}
      Code: {type: text, path: "@code"}
      Country: {type: text, path: ../@name}
  dim_city: {label: City dimension, connection: warehouse, table: dim_city}
  unplaced: {label: Unplaced cities, file: out/unplaced.csv}

processes:
  load_cities:
    label: Load cities
    tasks:
      read: {kind: input, label: Read addresses, store: addresses}
      once: {kind: distinct, label: Each city once, from: read}
      no_region: {kind: filter, label: "Region missing?", from: once, where: Region IS NULL}
      fill: {kind: lookup, label: Fill in region, from: no_region, store: gazetteer, match: {City: city, Country: country}, take: {Region: region}}
      with_region: {kind: union, label: All with a region, from: [fill, no_region.rejected]}
      by_name: {kind: lookup, label: Find by name, from: with_region, store: regions, match: {Region: Name, Country: Country}, take: {RegionKey: RegionKey}}
      by_code: {kind: lookup, label: Find by code, from: by_name.missing, store: regions, match: {Region: Code, Country: Country}, take: {RegionKey: RegionKey}}
      placed: {kind: union, label: All placed, from: [by_name, by_code]}
      number: {kind: sequence, label: Number cities, from: placed, column: CityKey, order: [City]}
      shape: {kind: select, label: Keep key columns, from: number, keep: [CityKey, City, Postcode, RegionKey]}
      write: {kind: output, label: Write cities, from: shape, store: dim_city, mode: replace}
      lost: {kind: union, label: All unplaced, from: [fill.missing, by_code.missing]}
      log: {kind: output, label: List unplaced, from: lost, store: unplaced, mode: replace}
