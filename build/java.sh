# Sourced by ./tend, ./test and a scaffolded ./build: sets JAVA_HOME to a JDK 25, and checks for Maven.

is_jdk_25() {
  [ -x "$1/bin/javac" ] && [ -x "$1/bin/jlink" ] &&
    grep -qs '^JAVA_VERSION="25[."]' "$1/release"
}

find_jdk() {
  on_path=$(readlink -f "$(command -v javac || echo /none)")
  for candidate in "${JAVA_HOME-}" "${on_path%/bin/javac}" /usr/lib/jvm/* /usr/lib64/jvm/* \
    /usr/java/* /opt/* /opt/java/* "${HOME-}"/.sdkman/candidates/java/* "${HOME-}"/.jdks/*; do
    if is_jdk_25 "$candidate"; then
      export JAVA_HOME="$candidate"
      return 0
    fi
  done
  return 1
}

require_build_tools() {
  if ! find_jdk; then
    cat >&2 <<'END'
tend: the build needs a JDK 25, and none was found. Get one in any of these ways:
  Debian 13, Ubuntu 22.04 or later:  sudo apt install openjdk-25-jdk-headless
  Fedora, RHEL:                      sudo dnf install java-25-openjdk-devel
  Any Linux:  unpack Temurin 25 from https://adoptium.net/temurin/releases/?version=25
              and set JAVA_HOME to its folder
END
    exit 1
  fi
  if ! command -v mvn >/dev/null; then
    echo 'tend: the build needs Maven; install the package "maven" with apt or dnf' >&2
    exit 1
  fi
}
