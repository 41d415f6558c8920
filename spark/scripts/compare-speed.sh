#!/usr/bin/env bash
# Times SparkFilters.build against stat().bloomFilter on 100 million long keys at 1%, in one JVM on local[2].
# Usage: compare-speed.sh [PARTITIONS...], with one round for each number of input partitions.
set -euo pipefail
# shellcheck source=spark/scripts/spark-home.sh
source "$(dirname "$0")/spark-home.sh"

(($#)) || set -- 2 2 16
spark_submit --master 'local[2]' --driver-memory 4g --class io.bloomline.spark.SpeedComparison \
  "$work/jobs.jar" "$@" 2>"$work/driver.log" || fail "the job failed: $(log_end driver)"
