/** The shell scripts of a plan. They are POSIX, and need nothing but Kafka's tools, grep, sed and awk. */
import { asTyped } from '../../../base/shell-words';
import type { AdviceFile } from '../answer';

/** A folder of this name is there while a script runs. */
export const LOCK_NAME = 'running';
/** Holds the client's quota from before the plan, or nothing if it had none. */
export const EARLIER_QUOTA_NAME = 'earlier-quota.txt';

const TOOLS = String.raw`# What the scripts in this folder share. They read:
#   BOOTSTRAP       host:port of a broker
#   COMMAND_CONFIG  a properties file with the login, where the cluster needs one
# Kafka's tools must be on the PATH, with or without .sh.

fail() {
  printf '%s\n' "$*" >&2
  exit 1
}

[ -n "$BOOTSTRAP" ] || fail 'Set BOOTSTRAP to host:port of a broker.'
case $COMMAND_CONFIG in '' | /*) ;; *) COMMAND_CONFIG=$PWD/$COMMAND_CONFIG ;; esac
CDPATH='' cd -- "$(dirname -- "$0")"

# Runs one script at a time. Its argument is said if the script stops early.
begin() {
  mkdir ${LOCK_NAME} 2>/dev/null || fail "Another script of this plan is running. If none is, remove the folder $PWD/${LOCK_NAME}."
  stopped=$1
  trap 'status=$?; rmdir ${LOCK_NAME}; [ "$status" = 0 ] || printf "%s\n" "$stopped" >&2' EXIT
  trap 'exit 1' HUP INT TERM
}

say() {
  printf '\n== %s\n' "$1"
}

run() {
  tool=$(command -v "$1.sh" || command -v "$1") || fail "$1 is not on the PATH. Add Kafka's bin folder to it."
  if [ "$1" = kafka-leader-election ]; then flag=--admin.config; else flag=--command-config; fi
  shift
  if [ -n "$COMMAND_CONFIG" ]; then set -- "$@" "$flag" "$COMMAND_CONFIG"; fi
  "$tool" --bootstrap-server "$BOOTSTRAP" "$@"
}

verify() {
  report=$(run kafka-reassign-partitions --verify --reassignment-json-file "$@") || fail "$report"
  complete=$(printf '%s\n' "$report" | grep -c -e ' is complete' -e ' completed successfully' || true)
}

has_lifted() {
  case $report in *Clearing*) ;; *) return 1 ;; esac
}

unfinished() {
  printf '%s\n' "$report" | grep -e 'rather than' -e 'in progress' -e 'found in any' -e 'being moved' | sed 10q
}

# Stops unless so many partitions lie as the file has them.
expect() {
  verify "$1" --preserve-throttles
  [ "$complete" = "$2" ] || fail "$(unfinished)
The replicas are not where they were when this plan was made, or this is another cluster. Run advise again."
}

expect_in_sync() {
  lagging=$(run kafka-topics --describe --under-replicated-partitions) || fail "$lagging"
  case $lagging in *Partition:*) fail "$(printf '%s\n' "$lagging" | sed 10q)
Replicas have fallen out of sync since this plan was made. Run advise again." ;; esac
}

# Topics that were made after the plan may have put new replicas on the broker.
expect_empty() {
  topics=$(run kafka-topics --describe) || fail "$topics"
  left=$(printf '%s\n' "$topics" | grep -E "[[:space:]]Replicas: ([0-9]+,)*$1(,|[[:space:]]|\$)" | sed 10q)
  [ -z "$left" ] || fail "$left
Broker $1 has been given replicas since this plan was made. Do not stop it yet: run advise again."
}

tell_age() {
  minutes=$((($(date +%s) - $1) / 60))
  [ "$minutes" -lt 60 ] || echo "This plan is for the traffic of $minutes minutes ago. If that has changed, run advise again."
}

# Waits until so many moves of the file are complete. A broker may tell the old replicas for a moment after the end.
await() {
  file=$1 moves=$2 doubts=0
  shift 2
  while verify "$file" "$@"; [ "$complete" != "$moves" ]; do
    case $report in *'in progress'*) ;; *) doubts=$((doubts + 1)) ;; esac
    [ "$doubts" -lt 5 ] || fail "$(unfinished)
The reassignment has ended, and not as planned. Somebody may have canceled it."
    echo "$complete of $moves moves are complete."
    sleep 5
  done
  echo "Every move is complete."
  while [ $# = 0 ] && ! has_lifted; do
    echo 'Another reassignment is running. Kafka lifts the throttle only once that has ended.'
    sleep 10
    verify "$file"
  done
}

quota_of() {
  key=$1
  shift
  quotas=$(run kafka-configs --describe "$@") || fail "$quotas"
  quota=$(printf '%s\n' "$quotas" | sed -n "s/.*' are \([^']* \)\{0,1\}$key=\([0-9.E-]*\)[^']*\$/\2/p" | sed 1q)
}

set_quota() {
  key=$1 value=$2
  shift 2
  quota_of "$key" "$@"
  [ -e ${EARLIER_QUOTA_NAME} ] || printf '%s' "$quota" >${EARLIER_QUOTA_NAME}
  run kafka-configs --alter "$@" --add-config "$key=$value"
}

# Puts back the quota that the client had. One that somebody else has set since is left alone.
lift_quota() {
  key=$1 value=$2
  shift 2
  quota_of "$key" "$@"
  if ! awk -v now="$quota" -v ours="$value" 'BEGIN { exit !(now + 0 == ours + 0) }'; then
    echo "The client's $key is not this plan's, so it stays."
  elif [ -s ${EARLIER_QUOTA_NAME} ]; then
    run kafka-configs --alter "$@" --add-config "$key=$(cat ${EARLIER_QUOTA_NAME})"
  else
    run kafka-configs --alter "$@" --delete-config "$key"
  fi
}
`;

export const TOOLS_FILE: AdviceFile = { fileName: 'tools.sh', text: TOOLS };

/** A name may hold a line end, which would end a comment, or characters that steer a terminal. */
const oneLine = (text: string) => text.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, '?');

export const say = (text: string) => `\nsay ${asTyped([oneLine(text)])}`;

export const begin = (ifStopped: string) => asTyped(['begin', ifStopped]);

const START = ['set -eu', ': "${BOOTSTRAP:=}" "${COMMAND_CONFIG:=}"', '. "$(dirname -- "$0")/tools.sh"'];

export function script(fileName: string, comments: readonly string[], lines: readonly string[]): AdviceFile {
  const usage = `Run it as: BOOTSTRAP=host:port sh ${fileName}`;
  const head = ['#!/bin/sh', ...[...comments, usage].map((comment) => `# ${oneLine(comment)}`)];
  return { fileName, text: [...head, ...START, ...lines, ''].join('\n') };
}
