#!/usr/bin/env bash
# Runs a test file under Bazel, and reports each case to it. --test_filter is pytest's -k.
set -euo pipefail
# Bazel gives a test another home, so the cache is found from the build environment.
export XDG_CACHE_HOME=${CONDA_PREFIX%/mandel/*}
root=$PWD
# shellcheck source=tools/environment.sh
source tools/environment.sh
for file in tools/environments/*.yml; do
  prefix=$(prefix_of "$(basename "$file" .yml)")
  [[ -e $prefix/complete ]] || die "$file is not installed. Use ./run test or ./run acceptance."
  PATH=$prefix/bin:$PATH
done

# Not TEST_TMPDIR, which is inside the cache: some tests hide that.
scratch=$(mktemp -d /tmp/mandel-test.XXXXXX)
trap 'rm -rf "$scratch"' EXIT
# A test with //client/python:package among its data can import it.
if [[ -d client/python ]]; then
  cp -RL --parents client/python proto/mandel/v1/renderer.proto "$scratch"
  export PYTHONPATH=$scratch/client/python
  python "$PYTHONPATH/hatch_build.py"
fi
python -B -m pytest -p tests.python.fixtures -p no:cacheprovider --basetemp="$scratch/tests" \
  --rootdir=. --junit-xml="$XML_OUTPUT_FILE" --verbose -rP -k "${TESTBRIDGE_TEST_ONLY-}" "$@"
