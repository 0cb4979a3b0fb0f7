# shellcheck shell=bash
# Shared by the scripts: installs what packages.txt lists, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

is_present() {
  case $1 in
  '<'*) printf '#if !__has_include(%s)\n#error\n#endif\n' "$1" |
    g++ -E -x c++ - >/dev/null 2>&1 ;;
  /*) compgen -G "$1" >/dev/null ;;
  *) PATH=$PATH:/usr/sbin command -v "$1" >/dev/null ;;
  esac
}

# need GROUP...: installs the missing packages of these groups.
need() {
  local group package probe missing=() as_root=()
  while read -r group package probe; do
    [[ " $* " == *" $group "* ]] || continue
    is_present "$probe" || missing+=("$package")
  done <"$root/tools/packages.txt"
  ((${#missing[@]} > 0)) || return 0

  if ! grep -qs '^ID=debian' /etc/os-release; then
    echo "Install your system's equivalents of these Debian packages:" >&2
    echo "  ${missing[*]}" >&2
    exit 2
  fi
  if ((EUID != 0)); then
    if ! is_present sudo; then
      echo "As root, run: apt-get install ${missing[*]}" >&2
      exit 2
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2 </dev/null
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq \
    --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# configure DIRECTORY CMAKE_FLAG...
configure() {
  local directory=$1 generator=(-G Ninja)
  shift
  [[ ! -f $directory/CMakeCache.txt ]] || generator=()
  mkdir -p "$directory"
  flock "$directory" cmake -S "$root" -B "$directory" "${generator[@]}" \
    --log-level=WARNING "$@" >&2
}

# build DIRECTORY TARGET. The lock lets two scripts start at once.
build() {
  flock "$1" cmake --build "$1" --target "$2" --parallel "$(nproc)" </dev/null |
    sed -u '/^ninja: no work to do/d' >&2
}
