"""Times sqlglot's lineage of the column amount. Arguments: the query's file, and the number of runs."""

import json
import statistics
import sys
import time

import sqlglot
from sqlglot.lineage import lineage

sys.setrecursionlimit(100_000)  # it recurses once for each CTE
with open(sys.argv[1], encoding="utf-8") as file:
    query = file.read()
schema = {
    "orders": dict.fromkeys(["id", "code", "amount"] + [f"c{i}" for i in range(1, 8)], "bigint"),
    "rates": dict.fromkeys(["code", "rate"], "bigint"),
}
times = []
for _ in range(int(sys.argv[2])):
    start = time.perf_counter()
    # Trimming copies each SELECT for display, which Millrace does not do either.
    root = lineage("amount", query, schema=schema, dialect="postgres", trim_selects=False)
    sources = {f"{node.source.name}.{node.name.split('.')[-1]}" for node in root.walk() if not node.downstream}
    times.append(1000 * (time.perf_counter() - start))
print(json.dumps({"version": sqlglot.__version__, "ms": statistics.median(times), "sources": sorted(sources)}))
