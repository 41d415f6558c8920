# shellcheck shell=bash
# Sourced by the scripts beside it. Makes a throwaway Spark installation, on loopback, from the jars that Maven fetched.

# shellcheck source=spark/scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

java=${JAVA_HOME:+$JAVA_HOME/bin/}java

export SPARK_HOME=$work/spark SPARK_CONF_DIR=$work/spark/conf SPARK_SCALA_VERSION=2.13
mkdir -p "$SPARK_HOME/jars" "$SPARK_CONF_DIR" "$SPARK_LOCAL_DIRS"
IFS=: read -ra spark_jars <<<"$(<"$target/spark.classpath")"
ln -s "${spark_jars[@]}" "$SPARK_HOME/jars"
cat >"$SPARK_CONF_DIR/spark-defaults.conf" <<END
spark.ui.enabled false
spark.driver.host 127.0.0.1
spark.driver.bindAddress 127.0.0.1
spark.master.rest.enabled false
spark.sql.warehouse.dir $work/warehouse
END
"${java%java}jar" --create --file "$work/jobs.jar" -C "$target/test-classes" io

# Replaces the calling shell with one of Spark's programs, as bin/spark-class does: Spark's launcher writes the command.
exec_spark_class() {
  local command
  mapfile -d '' command < <("$java" -cp "$SPARK_HOME/jars/*" org.apache.spark.launcher.Main "$@")
  # The first item ends the launcher's messages.
  command[1]=${command[1]#$'\n'}
  exec "${command[@]:1}"
}

# bin/spark-submit, with Bloomline's jar and the driver's flag.
spark_submit() (
  cd "$work" || exit
  exec_spark_class org.apache.spark.deploy.SparkSubmit \
    --jars "$bloomline_jar" --driver-java-options "$agrona_flag" "$@"
)
