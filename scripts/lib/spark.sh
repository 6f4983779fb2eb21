# shellcheck shell=bash
# Spark's Thrift server for scripts/stores, on the instance's metastore, which it starts. Its URL takes any user, by SASL.
#
# The port in bare-port speaks no SASL. Those in secure-port (TLS, with the certificate in home/certificate.pem) and in
# http-port take the user headwater with the password in home/password.
#
# Its time zone is not UTC, as a user's seldom is.

spark_url() { echo "hive2://127.0.0.1:$(port)"; }

spark_ready() { grep -q 'Spark is ready' "$DIR/log"; }

spark_launch() {
  local home=$DIR/home bin jars name ports=()
  bin=$("$REPO/scripts/install" jdk)
  jars=$(echo "$("$REPO/scripts/install" spark)"/../lib/python*/site-packages/pyspark/jars)
  "$REPO/scripts/stores" start "$INSTANCE" metastore
  for name in port bare-port secure-port http-port; do
    [[ -e $DIR/$name ]] || locked ports reserve_port "$DIR/$name"
    ports+=("$(<"$DIR/$name")")
  done
  [[ -e $home/certificate.pem ]] || spark_create "$bin/keytool"
  "$bin/javac" -proc:none -cp "$jars/*" -d "$home/classes" "$REPO/scripts/spark/LoopbackThriftServer.java"
  give_to_server "$home"

  cd "$home" || exit
  SPARK_LOCAL_IP=127.0.0.1 spawn "$bin/java" "${JVM_FLAGS[@]}" "${JVM_TEST_FLAGS[@]}" -Xmx1500m -Dfile.encoding=UTF-8 \
    -Duser.timezone=Asia/Shanghai -Djava.io.tmpdir="$home/tmp" -Dhive.exec.scratchdir="$home/tmp/hive" \
    -Dspark.master='local[2]' -Dspark.ui.enabled=false -Dspark.log.level=WARN -Dspark.sql.shuffle.partitions=1 \
    -Dspark.sql.warehouse.dir="$home/warehouse" \
    -Dspark.hadoop.hive.metastore.uris="$("$REPO/scripts/stores" url "$INSTANCE" metastore)" \
    --add-opens=java.base/{java.{lang,lang.invoke,io,net,nio,util,util.concurrent,util.concurrent.atomic},sun.{nio.ch,nio.cs,util.calendar}}=ALL-UNNAMED \
    -cp "$home/classes:$jars/*" LoopbackThriftServer "$home" "${ports[@]}"
}

spark_create() {
  local home=$DIR/home keytool=$1 keystore
  rm -rf "$home"
  mkdir -m 700 "$home" "$home/tmp"
  od -An -N16 -tx1 /dev/urandom | tr -d ' \n' >"$home/password"
  keystore=(-alias spark -keystore "$home/keystore.p12" -storepass:file "$home/password")
  "$keytool" -genkeypair "${keystore[@]}" -keyalg EC -dname CN=localhost -ext san=ip:127.0.0.1 -validity 3650 2>"$DIR/log"
  "$keytool" -exportcert "${keystore[@]}" -rfc >"$home/certificate.pem"
}
