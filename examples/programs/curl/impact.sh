#!/usr/bin/env bash
# Prints what a change to a column reaches, as one line of JSON for each page. The names must need no escapes in JSON.
#
#   HEADWATER_URL=http://127.0.0.1:8080 ./impact.sh shop.order_items price_cents
set -euo pipefail
name=${1:?give a dataset and a column} column=${2:?give a dataset and a column}

# shellcheck disable=SC2016 # These variables are GraphQL's.
query='query ($name: String!, $column: String!, $after: String) {
  dataset(name: $name) {
    impact(columns: [$column]) {
      complete
      datasets(first: 100, after: $after) { nodes { dataset { name } effect } pageInfo { hasNextPage endCursor } }
    }
  }
}'

after=null
while :; do
  # --retry keeps to Retry-After. With --fail, an attempt that was turned away prints nothing.
  page=$(curl --silent --show-error --fail --retry 4 --get "${HEADWATER_URL:-http://127.0.0.1:8080}/graphql" \
    --header "Authorization: Bearer ${HEADWATER_TOKEN:-}" \
    --data-urlencode "query=$query" \
    --data-urlencode "variables={\"name\": \"$name\", \"column\": \"$column\", \"after\": $after}")
  # An answer with status 200 can have errors too, and a dataset that does not exist is null.
  if [[ $page == *'"errors":['* || $page == *'"dataset":null'* ]]; then
    echo "no impact of $name: $page" >&2
    exit 1
  fi
  echo "$page"
  [[ $page =~ \"hasNextPage\":true,\"endCursor\":(\"[^\"]+\") ]] || break
  after=${BASH_REMATCH[1]}
done
