# shellcheck shell=bash
# Neo4j Community for scripts/stores: Bolt only, with no authentication.

neo4j_url() { echo "bolt://127.0.0.1:$(port)"; }

neo4j_ready() { grep -q 'INFO  *Started\.' "$DIR/log"; }

neo4j_launch() {
  local home=$DIR/home jars java flags=("${JVM_FLAGS[@]}" -Xmx2g) page_cache=""
  jars=$("$REPO/scripts/install" neo4j)/lib
  java=$("$REPO/scripts/install" java)/java
  # Left to itself, Neo4j lets its cache grow with the store, up to about half of the machine's memory.
  if is_test_instance; then flags+=("${JVM_TEST_FLAGS[@]}" -Xmx1g) page_cache=server.memory.pagecache.size=128m; fi

  mkdir -p "$home/conf"
  chmod 700 "$home"
  cat >"$home/conf/neo4j.conf" <<EOF
server.default_listen_address=127.0.0.1
server.bolt.enabled=true
server.bolt.listen_address=127.0.0.1:$(port)
server.bolt.advertised_address=127.0.0.1:$(port)
server.bolt.telemetry.enabled=false
server.http.enabled=false
server.https.enabled=false
$page_cache
dbms.security.auth_enabled=false
dbms.usage_report.enabled=false
internal.dbms.bolt.netty_server_shutdown_quiet_period=0
db.tx_log.preallocate=false
db.tx_log.rotation.retention_policy=keep_none
EOF
  give_to_server "$home"

  spawn "$java" "${flags[@]}" -Xms256m -Dfile.encoding=UTF-8 \
    --add-opens=java.base/{java.nio,java.io,sun.nio.ch}=ALL-UNNAMED -cp "$jars/*" \
    org.neo4j.server.CommunityEntryPoint --home-dir="$home" --config-dir="$home/conf" --console-mode
}
