# The full profile on one host. Make the secrets once, then start it:
#
#   cd deploy
#   (umask 077; for name in HEADWATER_ADMIN_TOKEN HEADWATER_MASTER_KEY POSTGRES_PASSWORD NEO4J_PASSWORD; do
#     echo "$name=$(openssl rand -hex 24)"; done >.env)
#   docker compose up --build --wait
#
# The passwords go into URLs, so keep them to letters and digits. Only Headwater can reach
# the stores, and only this host can reach Headwater: put a TLS proxy in front to share it.
name: headwater

services:
  headwater:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      HEADWATER_ADMIN_TOKEN: ${HEADWATER_ADMIN_TOKEN:?set it in deploy/.env}
      HEADWATER_MASTER_KEY: ${HEADWATER_MASTER_KEY:?set it in deploy/.env}
      HEADWATER_POSTGRES_URL: postgres://headwater:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres:5432/headwater?sslmode=disable
      HEADWATER_NEO4J_URL: bolt://neo4j:${NEO4J_PASSWORD:?set it in deploy/.env}@neo4j:7687
      HEADWATER_OPENSEARCH_URL: http://opensearch:9200
    ports: ["127.0.0.1:${HEADWATER_PORT:-8080}:8080"]
    networks: [default, stores]
    volumes: ["headwater:/data"]
    depends_on:
      postgres: { condition: service_healthy }
      neo4j: { condition: service_healthy }
      opensearch: { condition: service_healthy }
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 45s
    restart: unless-stopped

  postgres:
    image: postgres:17.10-bookworm
    command: [postgres, --shared_buffers=512MB, --work_mem=32MB, --max_wal_size=4GB, --random_page_cost=1.1, --jit=off]
    environment:
      POSTGRES_USER: headwater
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C --lc-ctype=C.UTF-8 --data-checksums
    shm_size: 512mb
    networks: [stores]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, which the temporary server of the first start does not listen on.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=headwater]
      interval: 5s
      start_period: 1m
    restart: unless-stopped

  neo4j:
    image: neo4j:5.26.30-community
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set it in deploy/.env}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 512m
    networks: [stores]
    volumes: ["neo4j:/data"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:7474"]
      interval: 5s
      start_period: 2m
    restart: unless-stopped

  opensearch:
    image: opensearchproject/opensearch:3.5.0
    environment:
      discovery.type: single-node
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      DISABLE_SECURITY_PLUGIN: "true"
      OPENSEARCH_JAVA_OPTS: -Xms1g -Xmx1g
    ulimits:
      nofile: 65536
    networks: [stores]
    volumes: ["opensearch:/usr/share/opensearch/data"]
    healthcheck:
      test: [CMD, curl, --silent, --fail, "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=3s"]
      interval: 5s
      start_period: 2m
    restart: unless-stopped

networks:
  stores:
    internal: true

volumes:
  headwater:
  postgres:
  neo4j:
  opensearch:
