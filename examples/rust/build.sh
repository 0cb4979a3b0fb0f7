#!/usr/bin/env bash
# Builds a one-file no_std Rust card with Debian's rustc, rust-src and
# gcc-arm-none-eabi. Debian has no core for these targets, so it is compiled
# once for each, and kept in $CORE_CACHE or else beside the output.
set -euo pipefail

usage() {
  echo "Usage: build.sh TARGET OPT_LEVEL SOURCE OUTPUT.elf" >&2
  exit 2
}

(($# == 4)) || usage
target=$1 level=$2 source=$3 output=$4
rustc=/usr/bin/rustc

# These flags choose the libgcc that suits the target.
case $target in
  thumbv6m-*) cpu=(-march=armv6s-m) ;;
  thumbv7m-*) cpu=(-march=armv7-m) ;;
  thumbv7em-*hf) cpu=(-march=armv7e-m+fp -mfloat-abi=hard) ;;
  thumbv7em-*) cpu=(-march=armv7e-m) ;;
  thumbv8m.base-*) cpu=(-march=armv8-m.base) ;;
  thumbv8m.main-*hf) cpu=(-march=armv8-m.main+fp -mfloat-abi=hard) ;;
  thumbv8m.main-*) cpu=(-march=armv8-m.main) ;;
  *) echo "build: unknown target $target" >&2 && usage ;;
esac

# Only the compiler that made a library can use it.
version=$($rustc --version | cut -d' ' -f2)
sysroot=${CORE_CACHE:-$(dirname "$output")/core-cache}/$version
libs=$sysroot/lib/rustlib/$target/lib
flags=(--target "$target" --sysroot "$sysroot" -C panic=abort
  -C debug-assertions=off -C codegen-units=1)

library() {
  RUSTC_BOOTSTRAP=1 $rustc "${flags[@]}" -C opt-level=s --cap-lints allow \
    --crate-type rlib --out-dir "$libs" --crate-name "$@"
}

# This library is made last, so an interrupted build starts again.
if [[ ! -f $libs/libcompiler_builtins.rlib ]]; then
  core=$($rustc --print sysroot)/lib/rustlib/src/rust/library/core
  edition=$(sed -n 's/^edition = "\(.*\)"/\1/p' "$core/Cargo.toml")
  mkdir -p "$libs"
  library core --edition "$edition" "$core/src/lib.rs"
  # rustc insists on this crate, but libgcc and the card do its work.
  library compiler_builtins - \
    <<<'#![feature(compiler_builtins)] #![compiler_builtins] #![no_std]'
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
$rustc "${flags[@]}" -C opt-level="$level" --edition 2021 --crate-name card \
  --crate-type staticlib -C lto -o "$scratch/card.a" "$source"

# There is no start-up code, so the four functions are the only roots.
arm-none-eabi-gcc -mthumb "${cpu[@]}" -nostdlib -Wl,--gc-sections \
  -Wl,--require-defined=mondex_card_{init,issue,power_up,transmit} \
  -Wl,--entry=mondex_card_transmit,-z,noexecstack \
  "$scratch/card.a" -lgcc -o "$output"
