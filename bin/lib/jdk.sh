# shellcheck shell=sh
# Finds a Java that is new enough, whatever the default one is.

java_version=25
user_cache=${XDG_CACHE_HOME:-${HOME:-}/.cache}/redoubt
fetched_jdk=$user_cache/jdk-$java_version

# require_jdk TOOL: exports JAVA_HOME as a Java that has bin/TOOL, or exits.
require_jdk() {
  find_jdk "$1" || { fetch_jdk && find_jdk "$1"; } || {
    echo "redoubt: JDK $java_version or newer is needed. Install one from https://adoptium.net" \
      "or with your package manager, or set JAVA_HOME to it." >&2
    exit 1
  }
}

find_jdk() {
  use_jdk "${JAVA_HOME:-}" "$1" && return
  on_path=$(command -v "$1") && on_path=$(readlink -f -- "$on_path") &&
    use_jdk "${on_path%/bin/*}" "$1" && return
  for jdk_candidate in \
    /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/jdk* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home \
    /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* "${HOME:-}"/.asdf/installs/java/* \
    "${HOME:-}"/.local/share/mise/installs/java/* "$fetched_jdk/lib/jvm"; do
    use_jdk "$jdk_candidate" "$1" && return
  done
  return 1
}

# Reads the version from the release file, because running java to ask would double the start-up.
use_jdk() {
  [ -x "$1/bin/$2" ] && [ -r "$1/release" ] || return 1
  while IFS='="' read -r field _ version _; do
    if [ "$field" = JAVA_VERSION ] && [ "${version%%[!0-9]*}" -ge "$java_version" ]; then
      export JAVA_HOME="$1"
      return
    fi
  done <"$1/release"
  return 1
}

fetch_jdk() {
  installer=$(command -v micromamba || command -v conda) || return
  echo "redoubt: fetching JDK $java_version into $fetched_jdk" >&2
  "$installer" create --yes --quiet --prefix "$fetched_jdk" --override-channels \
    --channel conda-forge "openjdk=$java_version" >&2 </dev/null
}
