# Sourced by ./test and bench/run, after java.sh.

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

apt_get() {
  if [ "$(id -u)" = 0 ]; then sudo=; else sudo=sudo; fi
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get -q -y -o DPkg::Lock::Timeout=120 "$@"
}

# Takes PROGRAM_OR_FILE:DEBIAN_PACKAGE pairs. Also installs a JDK 25, if there is none and apt offers one.
install_what_is_missing() {
  jdk_package=openjdk-25-jdk-headless
  programs='' packages=''
  for need; do
    if ! command -v "${need%:*}" >/dev/null && [ ! -e "${need%:*}" ]; then
      programs="$programs ${need%:*}" packages="$packages ${need#*:}"
    fi
  done
  if [ -z "$packages" ] && find_jdk; then return; fi
  if ! command -v apt-get >/dev/null || { [ "$(id -u)" != 0 ] && ! command -v sudo >/dev/null; }; then
    [ -z "$packages" ] || fail "install these programs:$programs (on Debian, the packages$packages)"
    return
  fi
  apt_get update || echo "${0##*/}: trying the package lists that this machine has" >&2
  if ! find_jdk && apt-cache show $jdk_package >/dev/null 2>&1; then
    packages="$packages $jdk_package"
  fi
  # shellcheck disable=SC2086
  apt_get install --no-install-recommends $packages || fail "could not install$packages"
}

# Takes a folder, and PROGRAM:DEBIAN_PACKAGE pairs. Puts each program on PATH, unless it is there.
# The packages are only unpacked, into that folder, because installing them would start servers.
unpack_what_is_missing() {
  folder=$1
  shift
  export PATH="$PATH:$folder/usr/bin"
  for need; do
    command -v "${need%:*}" >/dev/null && continue
    package=${need#*:}
    (
      mkdir -p "$folder" && cd "$folder" && rm -f ./*.deb &&
        { apt-get -q download "$package" || { apt_get update && apt-get -q download "$package"; }; } &&
        dpkg-deb -x ./*.deb .
    ) || fail "could not fetch Debian's $package; put ${need%:*} on PATH"
  done
}
