# Runs checks to the end, so that one failure does not hide the next. Sourced, not run.
# shellcheck shell=bash

failed_checks=()
skipped_checks=()

# check NAME COMMAND...
check() {
  local name=$1
  shift
  printf '\n== %s\n' "$name"
  "$@" </dev/null || failed_checks+=("$name")
}

# skip NAME REASON: with LENS_NO_SKIPS set, as in CI, this is a failure.
skip() {
  printf '\n== %s\nNot run: %s\n' "$1" "$2"
  if [[ -n ${LENS_NO_SKIPS:-} ]]; then
    failed_checks+=("$1")
  else
    skipped_checks+=("$1: $2")
  fi
}

finish_checks() {
  echo
  ((${#skipped_checks[@]} == 0)) || printf 'SKIPPED: %s\n' "${skipped_checks[@]}"
  if ((${#failed_checks[@]})); then
    printf 'FAILED: %s\n' "${failed_checks[@]}"
    exit 1
  fi
  echo "All checks that ran have passed."
}
