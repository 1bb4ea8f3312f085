# shellcheck shell=sh
# Keeps a checkout's jars as new as its sources. Of several launchers, one builds and the rest wait.

# build_if_stale CHECKOUT JAR
build_if_stale() {
  lock=$1/target/build.lock
  # The lock is looked at second: a jar that is still being written is also a new one.
  if is_fresh "$1" "$2" && [ ! -L "$lock" ]; then
    return
  fi
  (
    take_lock
    is_fresh "$1" "$2" || build "$1" "$2"
  ) >&2 </dev/null
}

# Folders count too, since deleting a source changes nothing else.
is_fresh() {
  [ -f "$2" ] &&
    [ -z "$(find "$1/pom.xml" "$1"/*/pom.xml "$1"/*/src/main -newer "$2" -print -quit)" ]
}

# The lock is a symbolic link to its owner's process id: making one is atomic on every system.
take_lock() {
  mkdir -p "${lock%/*}"
  [ -w "${lock%/*}" ] || fail "the sources need building, but ${lock%/*} is not writable"
  me=$(exec sh -c 'echo $PPID')
  until ln -s "$me" "$lock" 2>/dev/null; do
    if owner=$(readlink "$lock") && ! kill -0 "$owner" 2>/dev/null; then
      rm -f "$lock"
    else
      sleep 0.2
    fi
  done
  trap 'rm -f "$lock"' EXIT
  trap 'exit 1' HUP INT TERM
}

build() {
  command -v mvn >/dev/null || fail "building from source needs Maven (https://maven.apache.org)"
  echo "redoubt: building"
  # Unlinked rather than overwritten, so that running processes keep the jar that they opened.
  rm -f "$2"
  started=$1/target/build.started
  touch "$started"
  cd "$1" || exit
  MAVEN_OPTS="--enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow ${MAVEN_OPTS:-}" \
    mvn --batch-mode --quiet -Dquick -DskipTests -Dmaven.test.skip -pl cli -am package ||
    fail "the build failed"
  # A source that was saved during the build is then newer than the jar.
  touch -r "$started" "$2"
}

fail() {
  echo "redoubt: $1"
  exit 1
}
