#!/bin/sh
# Usage: reset.sh MONDEX DIRECTORY [FIRMWARE PORT]
# Starts QEMU with a new test card in its flash, in place of the QEMU that it
# started last time. With no firmware it only stops that one. Use it as
# conform's --reset.
set -eu
mondex=$1
directory=$2

mkdir -p "$directory"
# QEMU inherits this lock. If it is free, the pid may be someone else's now.
exec 9>"$directory/lock"
if ! flock -n 9; then
  kill "$(cat "$directory/pid")" 2>/dev/null || true
  flock 9
fi
rm -f "$directory/pid" "$directory/card"
[ $# -gt 2 ] || exit 0

"$mondex" conform --new-card "$directory/card"
qemu-system-arm -M microbit -nodefaults -display none -kernel "$3" \
  -device "loader,file=$directory/card,addr=0x3E000,force-raw=on" \
  -serial "tcp:127.0.0.1:$4,server,nowait" >"$directory/log" 2>&1 &
echo $! >"$directory/pid"
