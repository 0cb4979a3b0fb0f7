#!/bin/sh
# Usage: reset.sh MONDEX DIRECTORY [FLAG OF card serve...]
# Serves a new test card from DIRECTORY, in place of the one that it served last
# time. With no flags it only stops that one. Use it as conform's --reset.
set -eu
mondex=$1
directory=$2
shift 2

mkdir -p "$directory"
# A server inherits this lock. If it is free, the pid may be someone else's now.
exec 9>"$directory/lock"
if ! flock -n 9; then
  kill "$(cat "$directory/pid")" 2>/dev/null || true
  flock 9
fi
rm -f "$directory/pid" "$directory/card"
[ $# -gt 0 ] || exit 0

"$mondex" conform --new-card "$directory/card"
"$mondex" card serve "$directory/card" "$@" >"$directory/log" 2>&1 &
echo $! >"$directory/pid"
