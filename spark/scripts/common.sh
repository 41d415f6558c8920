# shellcheck shell=bash
# Sourced by the scripts beside it. Finds the built jar, makes a directory to work in, and keeps Spark on loopback.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
target=$root/spark/target
bloomline_jars=("$target"/bloomline-spark-*-all.jar)
bloomline_jar=${bloomline_jars[0]}
# shellcheck disable=SC2034 # The scripts that source this one use it.
agrona_flag=--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED

fail() {
  echo "$(basename "$0"): $*" >&2
  exit 1
}

# The last lines of a log, without the stack frames and routine messages that would crowd out the cause.
log_end() {
  grep -Ev '^\s+at | INFO ' "$work/$1.log" | tail -n 40
}

[[ -f $bloomline_jar && -f $target/spark.classpath && -d $target/test-classes ]] ||
  fail "build first: mvn -Pspark -DskipTests package"

work=$(mktemp -d)
daemons=()
clean_up() {
  # A worker stops its executors as it ends.
  if ((${#daemons[@]})); then
    kill "${daemons[@]}" 2>/dev/null || true
    wait "${daemons[@]}" || true
  fi
  rm -rf "$work"
}
trap clean_up EXIT

export SPARK_LOCAL_DIRS=$work/scratch SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=127.0.0.1
