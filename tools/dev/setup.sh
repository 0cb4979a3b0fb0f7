# shellcheck shell=bash
# Shared by the scripts: installs what packages.txt lists, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)

is_present() {
  case $1 in
  '<'*) printf '#if !__has_include(%s)\n#error\n#endif\n' "$1" |
    g++ -E -x c++ - >/dev/null 2>&1 ;;
  /*) compgen -G "$1" >/dev/null ;;
  *) PATH=$PATH:/usr/sbin command -v "$1" >/dev/null ;;
  esac
}

# stage NAME COMMAND...: runs the command, and prints its time.
stage() {
  local name=$1 start=$SECONDS status=0
  shift
  "$@" || status=$?
  echo "== $name: $((SECONDS - start)) s, exit status $status"
  return "$status"
}

has_apt() { grep -Eqs '^ID(_LIKE)?=.*debian' /etc/os-release; }

# apt_as_root ARGUMENT...
apt_as_root() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@" \
    >&2 </dev/null
}

# install_packages PACKAGE...
install_packages() {
  if ! has_apt; then
    echo "Install your system's equivalents of these Debian packages:" >&2
    echo "  $*" >&2
    exit 2
  fi
  if ((EUID != 0)) && ! is_present sudo; then
    echo "As root, run: apt-get install $*" >&2
    exit 2
  fi
  echo "Installing $*" >&2
  apt_as_root update && apt_as_root install -y --no-install-recommends "$@"
}

# need GROUP...: installs the missing packages of these groups.
need() {
  local group package probe missing=()
  while read -r group package probe; do
    [[ " $* " == *" $group "* ]] || continue
    is_present "$probe" || missing+=("$package")
  done <"$root/tools/dev/packages.txt"
  ((${#missing[@]} > 0)) || return 0
  # Other systems lack some of these, or have a browser that cannot see /tmp.
  if [[ " $* " =~ \ (all|lint)\  ]] && ! grep -qsx ID=debian /etc/os-release; then
    echo "This needs Debian 12 or 13, which tools/try-debian can provide." >&2
    exit 2
  fi
  install_packages "${missing[@]}"
}

# unpack_vpcd DIRECTORY. Installing this driver would make the system's pcscd
# listen on every network interface, so the tests get a copy that only they use.
unpack_vpcd() (
  [[ ! -d $1/usr ]] || return 0
  if ! has_apt; then
    echo "Put vsmartcard's libifdvpcd.so in $1/usr/lib" >&2
    exit 2
  fi
  mkdir -p "$1"
  cd "$1" || exit
  local download=(apt-get -qq download vsmartcard-vpcd)
  # The download fails if apt's lists of packages are missing or old.
  "${download[@]}" 2>/dev/null || { apt_as_root update && "${download[@]}"; }
  dpkg-deb --extract vsmartcard-vpcd_*.deb .
  rm vsmartcard-vpcd_*.deb
)

# configure DIRECTORY CMAKE_FLAG...
configure() {
  local directory=$1 generator=(-G Ninja)
  shift
  [[ ! -f $directory/CMakeCache.txt ]] || generator=()
  mkdir -p "$directory"
  flock "$directory" cmake -S "$root" -B "$directory" "${generator[@]}" \
    --log-level=WARNING "$@" >&2
}

# build DIRECTORY TARGET... The lock lets two scripts start at once.
build() {
  flock "$1" cmake --build "$1" --target "${@:2}" --parallel "$(nproc)" \
    </dev/null |
    sed -u '/^ninja: no work to do/d' >&2
}
