#!/bin/sh
# Usage: reset.sh MONDEX DIRECTORY [FLAG OF card serve...]
# Serves a new test card from DIRECTORY, in place of the one that it served last
# time. With no flags it only stops that one. Use it as conform's --reset.
set -eu
mondex=$1
directory=$2
shift 2

mkdir -p "$directory"
if [ -f "$directory/pid" ]; then
  kill "$(cat "$directory/pid")" 2>/dev/null || true
  # The old server holds the card's lock, and its port, until it has gone.
  flock "$directory/card" true
fi
rm -f "$directory/pid" "$directory/card"
[ $# -gt 0 ] || exit 0

"$mondex" conform --new-card "$directory/card"
"$mondex" card serve "$directory/card" "$@" >"$directory/log" 2>&1 &
echo $! >"$directory/pid"
