# shellcheck shell=bash disable=SC2034
# The life of one server: the $STORE of $INSTANCE, which lives in $DIR.
#
# Each store defines STORE_launch, STORE_ready and STORE_url. What the server itself
# writes is under $DIR/home; its port, process id and log are beside that.

START_SECONDS=900
STOP_SECONDS=60

JVM_FLAGS=(-XX:+UseSerialGC -XX:-UsePerfData -XX:+ExitOnOutOfMemoryError)
# Tests end before the optimizing compiler pays off, and start sooner without it.
JVM_TEST_FLAGS=(-XX:TieredStopAtLevel=1)

is_test_instance() { [[ $INSTANCE == test* ]]; }

port() { cat "$DIR/port"; }

server_start() {
  if ! server_running; then
    mkdir -p "$DIR"
    # A server cannot start in a folder that its account may not enter.
    cd "$DIR" || exit
    [[ -e port ]] || locked ports reserve_port port
    "${STORE}_launch"
  fi
  local deadline=$((SECONDS + START_SECONDS))
  until "${STORE}_ready"; do
    # A launcher has no arguments at the moment when it becomes the server, so server_running cannot tell.
    if ! kill -0 "$(<"$DIR/pid")" 2>/dev/null || ((SECONDS > deadline)); then
      tail -n 30 "$DIR/log" >&2
      server_stop
      die "$STORE did not start; its log is $DIR/log"
    fi
    sleep 0.2
  done
  say "$STORE is ready on 127.0.0.1:$(port)"
}

server_stop() {
  server_running || return 0
  local pid signal=TERM deadline=$((SECONDS + STOP_SECONDS))
  pid=$(<"$DIR/pid")
  # On TERM, PostgreSQL would wait for its clients to leave.
  if [[ $STORE == postgres ]]; then signal=INT; fi
  kill -"$signal" "$pid"
  while server_running; do
    if ((SECONDS > deadline)); then kill -KILL "$pid"; fi
    sleep 0.1
  done
  rm "$DIR/pid"
}

# The server is halted first, so that it starts no further process and notices the death of none.
server_kill() {
  server_running || return 0
  local pid processes
  pid=$(<"$DIR/pid")
  kill -STOP "$pid"
  read -ra processes <<<"$pid $(ps -A -o pid= -o ppid= | awk -v parent="$pid" '$2 == parent { printf "%s ", $1 }')"
  kill -KILL "${processes[@]}" 2>/dev/null || true # A child may have just ended.
  # PostgreSQL does not start while its last run's id is in use, even by a process that only waits to be reaped.
  local deadline=$((SECONDS + STOP_SECONDS))
  for pid in "${processes[@]}"; do
    while kill -0 "$pid" 2>/dev/null && ((SECONDS < deadline)); do sleep 0.05; done
  done
  rm "$DIR/pid"
}

server_remove() {
  server_stop
  rm -rf "$DIR"
}

# Process ids are used again, so the process must also name this server's folder.
server_running() {
  [[ -e $DIR/pid && $(ps -ww -o args= -p "$(<"$DIR/pid")") == *"$DIR/home"* ]]
}

# spawn COMMAND... starts the server in a process group of its own, out of reach of Ctrl-C.
spawn() {
  set -m
  nohup "${AS_SERVER[@]}" "$@" </dev/null >"$DIR/log" 2>&1 &
  set +m
  echo $! >"$DIR/pid"
  # Until the fork has become the server, it would pass for one that has died.
  while kill -0 $! 2>/dev/null && ! server_running; do sleep 0.05; done
}

# reserve_port FILE picks a port that no socket and no other instance has. It lies below the
# range of outgoing connections, so none of them takes it while the server is stopped.
reserve_port() {
  local port
  while port=$((20000 + RANDOM % 12000)); do
    grep -qsx "$port" "$CACHE"/instances/*/*/*port || port_in_use "$port" || break
  done
  echo "$port" >"$1"
}

port_in_use() {
  if [[ -e /proc/net/tcp ]]; then
    grep -qs "$(printf ':%04X ' "$1")" /proc/net/tcp /proc/net/tcp6
  else
    [[ $(netstat -an -p tcp) == *".$1 "* ]]
  fi
}
