# shellcheck shell=bash disable=SC2154
# `./run coverage`. Sourced by ./run, which sets `targets` and `flags`.

# The programs count into bazel-out, beside the compiler's notes, and gcovr adds the counts up.
coverage() {
  local objects=bazel-out/k8-opt-cov/bin status=0 counts
  [[ ! -d $objects ]] || find "$objects/" -name '*.gcda' -delete
  bazel test --config=cov --build_tests_only --test_tag_filters=-no-asan --test_timeout=1500 \
    --test_env=GCOV_PREFIX_STRIP=3 --test_env=GCOV_PREFIX="$PWD" "${flags[@]}" "${targets[@]}" ||
    status=$?
  # Not the whole folder, which keeps the notes of sources that have since been removed.
  mapfile -t counts < <(find "$objects/" -name '*.gcda')
  ((${#counts[@]} > 0)) || die "No test ran, so there is nothing to report."
  mkdir -p dist/coverage
  # The counters are not atomic, which would make the hot loops crawl, so a count may be far off.
  gcovr --root . --gcov-executable x86_64-conda-linux-gnu-gcov --gcov-object-directory . \
    --filter '(client|formats|kernels|program|server)/' \
    --gcov-ignore-parse-errors all --merge-mode-functions merge-use-line-min \
    --html-details dist/coverage/index.html --txt - "${counts[@]}"
  echo "Each line is in dist/coverage/index.html." >&2
  return "$status"
}
