# Runs checks to the end, so that one failure does not hide the next. Sourced, not run.
# shellcheck shell=bash

summary=$(mktemp)
# What is left is the output of the checks that were cut short.
trap 'cat "$summary".* 2>/dev/null || true; rm -f "$summary" "$summary".*' EXIT

# check NAME COMMAND...: prints the time and the output in one piece, once the command has ended.
check() {
  local name=$1 start=$SECONDS output=$summary.$BASHPID
  shift
  echo "Starting: $name"
  "$@" </dev/null >"$output" 2>&1 || echo "FAILED: $name" >>"$summary"
  {
    flock 9
    printf '\n== %s (%d s)\n' "$name" $((SECONDS - start))
    cat "$output"
    rm "$output"
  } 9<"$summary"
}

# skip NAME REASON: with LENS_NO_SKIPS set, as in CI, this is a failure.
skip() {
  local result=SKIPPED
  [[ -z ${LENS_NO_SKIPS:-} ]] || result=FAILED
  echo "$result: $1 was not run: $2" >>"$summary"
}

# side_by_side FUNCTION FUNCTION: unlike background jobs, both parts of a pipeline get Ctrl+C.
side_by_side() {
  { "$1" >&3 | "$2"; } 3>&1
}

finish_checks() {
  echo
  cat "$summary"
  ! grep -q ^FAILED "$summary" || exit 1
  echo "All checks that ran have passed, in $SECONDS s."
}
