# Gets a Tend running on a host that has only a shell. It arrives on standard input, and a call of
# main follows it. The initiator sends nothing unasked, so no command here can read too far.

say() { echo "@tend $*"; }

refuse() {
  say "refuse $*"
  exit 1
}

# Quicker than the hashes, and enough to notice damage.
seal_of() { (cd "$1" && find . -type f -exec cksum {} + | LC_ALL=C sort | cksum); }

is_whole() {
  [ -d "$home" ] && [ -x "$home/runtime/bin/java" ] && [ -x "$home/bin/tend" ] &&
    [ "$(seal_of "$home")" = "$(cat "$home.seal" 2>/dev/null)" ]
}

choose_prefix() {
  case $prefix in
    '')
      prefix=${XDG_STATE_HOME:-$HOME/.local/state}/tend
      [ "$(id -u)" != 0 ] || prefix=/var/lib/tend
      ;;
    '~/'*) prefix=$HOME/${prefix#??} ;;
  esac
}

# Whoever could write to the cache's folders could have their own code run.
is_ours() { [ -O "$1" ] && [ -z "$(find "$1/" -prune \( -perm -020 -o -perm -002 \))" ]; }

make_cache() {
  base=$prefix/remote
  {
    mkdir -p "$(dirname "$prefix")" && umask 077 && mkdir -p "$prefix" &&
      { ! is_ours "$prefix" || mkdir -p "$base"; }
  } 2>/dev/null ||
    refuse "$(id -un) cannot make $base there; give --sudo, or another --remote-prefix"
  { is_ours "$prefix" && is_ours "$base" && chmod 700 "$base"; } ||
    refuse "$prefix there is not $(id -un)'s alone; give --sudo, or another --remote-prefix"
  alone=yes
  for other in "$base"/run.*; do
    if [ "${other##*.}" != $$ ] && [ -d "/proc/${other##*.}" ]; then alone=; else rm -rf "$other"; fi
  done
  work=$base/run.$$
  mkdir "$work" || refuse "$work cannot be made there"
}

fetch() {
  for tool in tar head sha256sum cksum find; do
    command -v $tool >/dev/null || refuse "it has no $tool; install that there"
  done
  mkdir "$work/draft"
  say send
  read -r size || exit 1
  head -c "$size" | { tar -x -o -f - -C "$work/draft" || { cat >/dev/null && false; }; } ||
    refuse "Tend could not be unpacked in $base; it needs $((size / 1048576)) MiB there"
  (cd "$work/draft" && sha256sum lib/SHA256SUMS | grep -q "^$id" && sha256sum -c lib/SHA256SUMS >/dev/null) ||
    refuse "the copy of Tend is not what was built; if that happens again, install Tend again here"
  # Another run may have been quicker.
  is_whole && return
  rm -rf "$home"
  [ -z "$alone" ] || rm -rf "$base"/tend-*
  seal_of "$work/draft" >"$home.seal" && mv "$work/draft" "$home"
}

main() {
  wanted=$1 id=$2 prefix=$3 caches=$4 mask=$(umask)
  echo
  say hello
  found="$(uname -s) $(uname -m)"
  [ "$found" = "$wanted" ] ||
    refuse "it is $found, and this Tend was built for $wanted; start it from a machine like that host"
  cd / && choose_prefix
  if [ "$caches" = true ]; then
    make_cache
  else
    work=$(mktemp -d "${TMPDIR:-/tmp}/tend.XXXXXXXXXX") || refuse "it has no temporary folder"
    base=$work alone=
  fi
  trap 'rm -rf "$work"' EXIT
  trap 'exit 1' HUP INT TERM PIPE
  home=$base/tend-$id
  is_whole || fetch
  umask "$mask"
  say start
  "$home/bin/tend" child "$prefix" "$work" "$base/kept"
}
