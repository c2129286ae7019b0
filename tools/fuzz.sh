# shellcheck shell=bash disable=SC2154
# `./run fuzz`. Sourced by ./run, which sets `cache` and defines parse_targets.

# run_fuzzer TARGET SECONDS
run_fuzzer() {
  local name=${1##*:} program
  program=$(bazel cquery --config=fuzz --output=files "${flags[@]}" "$1" 2>/dev/null)
  echo "== $name" >&2
  mkdir -p "$cache/fuzz/$name" dist/fuzz
  # Inputs may pass the 16,384 characters of a coordinate. One that takes 10 s is a finding.
  UBSAN_OPTIONS=print_stacktrace=1 "$program" -max_total_time="$2" -max_len=20000 -timeout=10 \
    -verbosity=0 -print_funcs=0 -print_final_stats=1 -artifact_prefix="dist/fuzz/$name-" \
    "$cache/fuzz/$name"
}

fuzz() {
  local argument seconds=60 others=() fuzzers target failed=()
  for argument; do
    if [[ $argument =~ ^[0-9] ]]; then seconds=$argument; else others+=("$argument"); fi
  done
  [[ $seconds =~ ^[1-9][0-9]{0,8}$ ]] ||
    die "The time must be a whole number of seconds, such as 300, not '$seconds'." 2
  parse_targets "${others[@]}"
  fuzzers=$(bazel query "attr(tags, '\bfuzzer\b', set(${targets[*]}))")
  [[ -n $fuzzers ]] || die "Nothing in ${targets[*]} is a fuzzer. They are in //tests/fuzz." 2
  mapfile -t targets <<<"$fuzzers"
  bazel build --config=fuzz "${flags[@]}" "${targets[@]}"
  for target in "${targets[@]}"; do
    run_fuzzer "$target" "$seconds" || failed+=("$target")
  done
  ((${#failed[@]} == 0)) || die "Findings in ${failed[*]}. Their inputs are in dist/fuzz/."
  echo "No findings." >&2
}
