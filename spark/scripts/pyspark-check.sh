#!/usr/bin/env bash
# Runs pyspark_check.py in real PySpark, with the jar that users submit. Each version is fetched once from conda-forge.
# Usage: pyspark-check.sh [VERSION...], by default 4.0 and 4.1.
set -euo pipefail
# shellcheck source=spark/scripts/common.sh
source "$(dirname "$0")/common.sh"

# Each PySpark must find its own jars.
unset SPARK_HOME
cd "$work"
(($#)) || set -- 4.0 4.1
for version; do
  home=${XDG_CACHE_HOME:-$HOME/.cache}/bloomline/pyspark-$version
  if [[ ! -x $home/bin/pyspark ]]; then
    command -v micromamba >/dev/null || fail "PySpark is fetched with micromamba, which is not on the PATH"
    micromamba create -y -q -p "$home" -c conda-forge python=3.12 py4j
    # The check needs none of pandas, NumPy and Arrow.
    micromamba install -y -q -p "$home" -c conda-forge --no-deps --no-pyc "pyspark=$version"
  fi
  echo "== PySpark $version"
  PATH=$home/bin:$PATH spark-submit \
    --jars "$bloomline_jar" \
    --conf spark.sql.extensions=io.bloomline.spark.BloomlineExtensions \
    --conf "spark.driver.extraJavaOptions=$agrona_flag -XX:TieredStopAtLevel=1 -XX:+UseSerialGC" \
    "$root/spark/scripts/pyspark_check.py" "$root/bloomline" 2>"$work/driver.log" ||
    fail "the check failed on PySpark $version: $(log_end driver)"
done
