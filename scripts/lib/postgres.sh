# shellcheck shell=bash
# PostgreSQL for scripts/stores. Its superuser can run programs, so it has a password even on loopback.

postgres_url() { echo "postgres://headwater:$(<"$DIR/password")@127.0.0.1:$(port)/postgres?sslmode=disable"; }

# A test may switch the logging collector on, which takes the later lines elsewhere.
postgres_ready() { grep -qs '^ready' "$DIR/home/postmaster.pid" && grep -qE 'ready to accept (read-only )?connections|redirecting log output' "$DIR/log"; }

postgres_launch() {
  local bin settings=()
  bin=$("$REPO/scripts/install" postgres)
  [[ -d $DIR/home ]] || if [[ -n ${HEADWATER_STANDBY_OF:-} ]]; then postgres_follow "$bin"; else postgres_create "$bin"; fi
  if is_test_instance && [[ $INSTANCE != *durable ]]; then settings=(-c fsync=off -c full_page_writes=off); fi
  spawn LC_ALL=C "$bin/postgres" -D "$DIR/home" -p "$(port)" \
    -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c max_connections=300 \
    -c shared_buffers=512MB -c work_mem=32MB -c maintenance_work_mem=256MB -c max_wal_size=4GB \
    -c checkpoint_timeout=15min -c random_page_cost=1.1 -c jit=off ${settings[@]+"${settings[@]}"}
}

# postgres_follow makes a streaming standby of the running instance that HEADWATER_STANDBY_OF names.
postgres_follow() {
  local primary=$CACHE/instances/$HEADWATER_STANDBY_OF/postgres draft=$DIR/draft
  rm -rf "$draft"
  mkdir -m 700 "$draft"
  cp -p "$primary/password" "$DIR/password"
  give_to_server "$draft"
  PGPASSWORD=$(<"$DIR/password") as_server "$1/pg_basebackup" --pgdata "$draft" --write-recovery-conf --checkpoint fast --no-sync \
    --host 127.0.0.1 --port "$(<"$primary/port")" --username headwater
  mv "$draft" "$DIR/home"
}

# The folder gets its name only when complete, so an interrupted start can be repeated.
postgres_create() {
  local ctype=C.UTF-8 draft=$DIR/draft
  if [[ $OSTYPE == darwin* ]]; then ctype=en_US.UTF-8; fi
  rm -rf "$draft"
  mkdir -m 700 "$draft"
  (umask 077 && od -An -N16 -tx1 /dev/urandom | tr -d ' \n' >"$DIR/password")
  give_to_server "$draft" "$DIR/password"
  as_server LC_ALL=C "$1/initdb" --pgdata "$draft" --username headwater --pwfile "$DIR/password" \
    --auth scram-sha-256 --encoding UTF8 --locale C --lc-ctype "$ctype" >/dev/null
  mv "$draft" "$DIR/home"
}
