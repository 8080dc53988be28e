#!/usr/bin/env bash
# Holds back a Kafka upgrade unless a test cluster keeps its limit through it. README.md has the steps.
#
#   gate.sh before CLUSTER [flags of search]    measures the limit, before the upgrade
#   gate.sh after CLUSTER                       measures it in the same way, and exits with 0 only if enough is kept
#
# It works in the current folder, which holds kafka-headroom.yaml.
set -euo pipefail

# Two searches of one cluster can differ by 5%, so a share over 0.9 would fail upgrades that cost nothing.
keep=${KEEP:-0.9}

before() {
  local cluster=$1
  shift
  # What an earlier gate left must not pass for this one's.
  rm -f before.json after.json before.html after.html search-flags
  measure before "$cluster" "$@"
  for flag in "$@"; do printf '%s\n' "$flag"; done > search-flags
}

after() {
  local cluster=$1 flags=()
  if [[ ! -f before.json || ! -f search-flags ]]; then
    echo "There is no baseline in $PWD. Run \"$0 before $cluster\" before the upgrade." >&2
    exit 2
  fi
  while IFS= read -r flag; do flags+=("$flag"); done < search-flags
  rm -f after.json after.html
  # A broker that is still catching up, or leads nothing, would spoil the search.
  kafka-headroom can-lose "$cluster" --skip-load --wait 30m
  measure after "$cluster" ${flags[@]+"${flags[@]}"}
  kafka-headroom compare before.json after.json --fail-below "$keep"
}

# Writes NAME.json, the limit, only if the search has found one, and NAME.html, its report.
measure() {
  local name=$1 cluster=$2 limit
  shift 2
  limit=$(kafka-headroom search "$cluster" "$@" --yes --json)
  printf '%s\n' "$limit" > "$name.json"
  kafka-headroom report "$cluster" --output "$name.html"
}

if [[ ${1:-} == before && $# -ge 2 || ${1:-} == after && $# -eq 2 ]]; then
  "$@"
else
  echo "Usage: $0 before CLUSTER [flags of search], and after the upgrade: $0 after CLUSTER" >&2
  exit 2
fi
