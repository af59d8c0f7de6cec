# Runs checks to the end, so that one failure does not hide the next. Sourced, not run.
# shellcheck shell=bash

failed_checks=()

# check NAME COMMAND...
check() {
  local name=$1
  shift
  printf '\n== %s\n' "$name"
  "$@" </dev/null || failed_checks+=("$name")
}

finish_checks() {
  echo
  if ((${#failed_checks[@]})); then
    printf 'FAILED: %s\n' "${failed_checks[@]}"
    exit 1
  fi
  echo "All checks passed."
}
