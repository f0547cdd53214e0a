#!/usr/bin/env bash
# Opens the window or, with no display, takes the sales example through the commands.
# Usage: scripts/run.sh PROGRAM
set -euo pipefail
program=${1:?usage: scripts/run.sh PROGRAM}

has_display() {
  case $(uname -s) in
    Darwin) [ -z "${SSH_CONNECTION:-}" ] ;;
    MINGW* | MSYS* | CYGWIN*) true ;;
    *) [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ] ;;
  esac
}

if has_display; then
  exec "$program"
fi

step() {
  printf '\n$ %s %s\n' "$program" "$*"
  "$program" "$@"
}

folder=out/sales
scenario=$folder/sales.etl.yaml
echo "There is no display, so here is the sales example on the command line."
# A copy from an earlier tour may have been edited, and is kept.
[ -e "$scenario" ] || step examples sales "$folder"
step check "$scenario"
step metrics "$scenario"
step simulate "$scenario"
step run "$scenario"
step export "$scenario" --to svg -o "$folder/diagram.svg"
step metrics "$scenario" --format html -o "$folder/report.html"

cat <<END

Everything is in $PWD/$folder:
  sales.etl.yaml        the scenario
  diagram.svg           its drawing
  report.html           its measures
  out/warehouse.duckdb  the loaded tables
END
