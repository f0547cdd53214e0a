#!/usr/bin/env bash
# Runs a command with a Spark at hand: the one in SPARK_HOME, or else conda-forge's, which it installs in .tools
# with a Java of its own. With MILLRACE_INSTALL=no it prints the command that would install it, and fails.
# Usage: scripts/spark.sh COMMAND [ARGUMENT...]
set -euo pipefail

version=4.1.2
java=21
prefix=$(cd "$(dirname "$0")/.." && pwd)/.tools/spark-$version

give_up() {
  printf '%s\n' "$@" >&2
  exit 1
}

install_spark() {
  local manager command
  for manager in micromamba mamba conda ''; do
    ! command -v "$manager" >/dev/null 2>&1 || break
  done
  [ -n "$manager" ] || give_up "Spark is missing, and there is no micromamba, mamba or conda on the PATH to install it with." \
    "Install one of them (as with: brew install micromamba), or set SPARK_HOME to a Spark $version that has Java $java." \
    "Then run make again."
  command=("$manager" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "pyspark=$version" "openjdk=$java")
  [ "${MILLRACE_INSTALL:-yes}" != no ] || give_up "Spark is missing. Install it with: ${command[*]} && touch $prefix/installed"

  echo "Installing Spark $version and Java $java from conda-forge in $prefix. They take about 2 GB." >&2
  rm -rf "$prefix" # what an interrupted installation left
  "${command[@]}" >&2 || give_up "That failed. Mend the cause shown above, or set SPARK_HOME to a Spark $version. Then run make again."
  touch "$prefix/installed"
}

[ $# -gt 0 ] || { echo "usage: scripts/spark.sh COMMAND [ARGUMENT...]" >&2; exit 2; }

if [ -z "${SPARK_HOME:-}" ]; then
  [ -e "$prefix/installed" ] || install_spark
  homes=("$prefix"/lib/python3*/site-packages/pyspark)
  export SPARK_HOME=${homes[0]} JAVA_HOME=$prefix/lib/jvm
  [ -x "$SPARK_HOME/bin/spark-sql" ] || give_up "The Spark in $prefix is damaged. Remove that folder, and run make again."
fi
[ -x "$SPARK_HOME/bin/spark-sql" ] || give_up "SPARK_HOME is $SPARK_HOME, which has no bin/spark-sql. Correct it, or unset it to have Spark installed."
command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java" >/dev/null 2>&1 || give_up "Spark needs Java. Set JAVA_HOME to a Java $java, or unset SPARK_HOME to have both installed."

export PATH=$SPARK_HOME/bin:$PATH SPARK_LOCAL_IP=${SPARK_LOCAL_IP:-127.0.0.1}
exec "$@"
