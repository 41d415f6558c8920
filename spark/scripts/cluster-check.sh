#!/usr/bin/env bash
# Builds a filter above 2 GiB on a standalone cluster on loopback, and checks it from the command line. The master, the
# worker, the executor and the driver each have a JVM. Needs Linux, 6 GiB of memory and 6 GiB in the temporary directory.
set -euo pipefail
# shellcheck source=spark/scripts/spark-home.sh
source "$(dirname "$0")/spark-home.sh"

keys=20000000
capacity=1800000000
rate=0.01
filter=$work/cluster.bloom

# Starts a daemon on free ports, and waits until its log matches.
start() {
  local name=$1 ready=$2
  shift 2
  exec_spark_class "$@" --host 127.0.0.1 --port 0 --webui-port 0 >"$work/$name.log" 2>&1 &
  daemons+=($!)
  for _ in {1..600}; do
    grep -qs "$ready" "$work/$name.log" && return
    kill -0 $! 2>/dev/null || break
    sleep 0.2
  done
  fail "the $name did not start: $(log_end "$name")"
}

# The daemons' status pages have no off switch, so they are made to demand a token that nobody has.
secret=$(od -An -N32 -tx1 /dev/urandom | tr -d ' \n')
export SPARK_DAEMON_JAVA_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dspark.ui.filters=org.apache.spark.ui.JWSFilter
  -Dspark.org.apache.spark.ui.JWSFilter.param.secretKey=$secret"
start master 'Starting Spark master at' org.apache.spark.deploy.master.Master
master=$(grep -om1 'spark://[0-9.:]*' "$work/master.log")
start worker 'Successfully registered with master' org.apache.spark.deploy.worker.Worker "$master" \
  --cores 2 --memory 1g --work-dir "$work/apps"

submit_job() {
  spark_submit --master "$master" --driver-memory 1g --executor-memory 1g --class io.bloomline.spark.ClusterJob "$@" \
    "$work/jobs.jar" "$filter" "$keys" "$capacity" "$rate" 2>"$work/driver.log"
}

echo "== Without the executors' flag"
submit_job && fail "the job ran without the flag"
grep -om1 'Bloomline needs the JVM flag .*spark.executor.extraJavaOptions' "$work/driver.log" ||
  fail "the error does not name the flag: $(log_end driver)"
[[ ! -e $filter ]] || fail "the failed job left a file"

echo "== With it, and heaps of 1 GiB"
submit_job --conf "spark.executor.extraJavaOptions=$agrona_flag" --conf spark.bloomline.idleTimeout=20s ||
  fail "the job failed: $(log_end driver)"
(($(wc -c <"$filter") > 1 << 31)) || fail "the filter is not above 2 GiB"

echo "== From the command line"
"$root/bloomline" info "$filter"
seq 0 $((keys - 1)) >"$work/keys"
found=$("$root/bloomline" check -c "$filter" "$work/keys")
((found == keys)) || fail "the command line found $found of $keys keys"
echo "check found all $keys keys"
"$root/bloomline" build "$work/keys" --keys long -n "$capacity" -p "$rate" -o "$work/local.bloom"
cmp "$filter" "$work/local.bloom"
echo "build wrote the same file, byte for byte"
