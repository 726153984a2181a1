# shellcheck shell=bash
# Messages, the cache folder, and ways to fill it safely.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/stridescope
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

# Progress goes to stderr, which leaves stdout to the program that a command starts.
say() { printf '==> %s\n' "$*" >&2; }

fail() {
  printf 'dev: %s\n' "$*" >&2
  exit 1
}

wrong_usage() {
  printf 'dev: %s\n\n' "$*" >&2
  usage >&2
  exit 2
}

has() { command -v "$1" >/dev/null; }

# Whether the first version number that `PROGRAM --version` prints is MINIMUM or later.
has_version() {
  local program=$1 minimum=$2 found
  found=$("$program" --version 2>/dev/null | grep -Eo '[0-9]+\.[0-9]+' | sed -n 1p) || return 1
  printf '%s\n' "$minimum" "$found" | sort -CV
}

# Runs a command while no other `dev` is changing the cache.
exclusively() {
  mkdir -p "$cache" || fail "cannot create $cache; point XDG_CACHE_HOME at a folder that you can write to"
  {
    if has flock && ! flock -n 9; then
      say "Waiting for another ./dev to finish its downloads"
      flock 9
    fi
    "$@"
  } 9>>"$cache/lock"
}

# A conda prefix cannot be moved into place once complete, so a marker beside a folder says that it is still being
# filled. A marker that an interrupted run left behind means starting that folder again.
is_complete() { [[ -d $1 && ! -e $1.incomplete ]]; }

discard_if_incomplete() {
  if [[ -e $1.incomplete ]]; then rm -rf "$1" "$1.incomplete"; fi
}

# fill FOLDER COMMAND...
fill() {
  local folder=$1
  shift
  discard_if_incomplete "$folder"
  touch "$folder.incomplete"
  "$@" || return
  rm "$folder.incomplete"
}
