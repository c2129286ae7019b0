# shellcheck shell=bash
# Turns the output of `bazel build` into a few words for someone who is waiting. Sourced by ./run.

# describe_time SECONDS
describe_time() {
  if (($1 >= 90)); then echo "$((($1 + 30) / 60)) minutes"; else echo "$((($1 + 5) / 10 * 10)) seconds"; fi
}

# Copies standard input, but in place of each line of progress says how long is left. A cold build's
# bookkeeping is over before the first compilation, so the pace counts from there.
show_progress() {
  local line finished total first='' since left shown=-10
  while IFS= read -r line; do
    if [[ ! $line =~ ^\[([0-9,]+)\ /\ ([0-9,]+)\]\ (.*) ]]; then
      [[ $line =~ ^(Computing|Loading:|Analyzing:|\ *$) ]] || printf '%s\n' "$line"
      continue
    fi
    finished=${BASH_REMATCH[1]//,/} total=${BASH_REMATCH[2]//,/}
    [[ ${BASH_REMATCH[3]} =~ [Cc]ompiling\ ([^\;\ ]*) ]] || continue
    [[ -n $first ]] || first=$finished since=$SECONDS
    ((SECONDS - shown >= 5)) || continue
    shown=$SECONDS left=''
    if (((finished - first) * 8 >= total - first && SECONDS > since)); then
      left=$(((total - finished) * (SECONDS - since) / (finished - first)))
      left=", about $(describe_time $((left < 5 ? 5 : left))) left"
    fi
    line=${BASH_REMATCH[1]#bazel-out/*/bin/}
    echo "Compiling ${line%/*}: step $finished of $total$left"
  done
}
