# Sourced by a benchmark that is a long form of an end-to-end test.
. "$root/build/java.sh"
. "$root/build/packages.sh"

# Takes the test's class, and properties for it.
run_itest() {
  install_what_is_missing mvn:maven unshare:util-linux mount:mount git:git faketime:faketime >&2
  unpack_what_is_missing "$root/target/programs" etcd:etcd-server etcdctl:etcd-client >&2
  require_build_tools
  class=$1
  shift
  cd "$root"
  mvn -B -ntp -q package "-Dtest=$class" -Dsurefire.failIfNoSpecifiedTests=false "$@"
}
