# shellcheck shell=bash disable=SC2154
# `./run lint`. Sourced by ./run, which sets `targets` and `flags`.
#
# clang-tidy checks the targets. The other tools check every file in the targets' folders, whether
# or not a target names it.

export RUFF_NO_CACHE=true

# Prints the files in those folders that pass the given tests of find(1).
sources() {
  local target folders=()
  for target in "${targets[@]}"; do
    target=${target#//} target=${target%%:*} target=${target%...}
    folders+=("./$target")
  done
  find "${folders[@]}" \( -name .git -o -name node_modules -o -path ./dist -o -path '*/python/mandel/v1' \) -prune \
    -o -type f \( "$@" \) -print | sort -u
}

cpp_sources() { sources -name '*.cc' -o -name '*.h' -o -name '*.cu' -o -name '*.cuh'; }

bazel_sources() { sources -name BUILD -o -name '*.BUILD' -o -name WORKSPACE -o -name '*.bzl'; }

web_sources() { sources -name '*.ts' -o -name '*.css'; }

python_sources() { sources -name '*.py'; }

charts() { sources -name Chart.yaml | on_each dirname; }

shell_sources() {
  sources -name '*.sh'
  sources -executable ! -name '*.*' | on_each grep -lE '^#!.*\b(ba)?sh$' || true
}

# Runs a command on the files named by standard input, if there are any.
on_each() { xargs --no-run-if-empty --delimiter='\n' "$@"; }

check_clang-format() { cpp_sources | on_each clang-format --dry-run --Werror; }

# Bazel's visibility keeps our own layers apart, but the libraries' headers are on every path.
check_layers() {
  local status=0
  confine() {
    local strays
    strays=$(cpp_sources | grep -vE "^\./+($2|tests)/" | on_each grep -HnE "^#include [<\"]($1)") || true
    [[ -z $strays ]] || { printf '%s\nOnly %s may include that.\n' "$strays" "$2" >&2 && status=1; }
  }
  confine 'cuda|nvtx' 'kernels/cuda|server/devices/cuda'
  confine 'grpc' 'server/rpc|client|examples'
  return "$status"
}

check_buildifier() { bazel_sources | on_each buildifier -mode=check -lint=warn; }

check_shellcheck() { shell_sources | on_each shellcheck --external-sources; }

check_buf() (
  cd proto && buf lint && buf format --diff --exit-code && buf breaking --against released.binpb
)

check_biome() { web_sources | on_each biome check --error-on-warnings; }

# The viewer's source is one program, so it is checked whole or not at all.
check_tsc() { [[ -z $(web_sources) ]] || tsc --project viewer; }

check_ruff() {
  python_sources | on_each ruff check --quiet && python_sources | on_each ruff format --quiet --diff
}

check_mypy() {
  [[ -n $(python_sources) ]] || return 0
  python client/python/hatch_build.py &&
    python_sources | on_each mypy --cache-dir="$cache/mypy" --no-error-summary
}

check_helm() { charts | on_each helm lint --strict --quiet; }

# An ordinary build has only this machine's cards. nvcc refuses a kernel that spills on any of them.
check_cuda() { [[ -z $(sources -name '*.cu') ]] || bazel build --config=every-card --show_result=0 //kernels/cuda:machine_code_object; }

check_clang-tidy() {
  local rules
  # A query, because a wildcard skips targets tagged `manual`.
  rules=$(bazel query "kind('cc_(library|binary|test)', set(${targets[*]}))") || return
  [[ -n $rules ]] || return 0
  mapfile -t rules <<<"$rules"
  bazel build --config=tidy "${flags[@]}" "${rules[@]}"
}

format() {
  cpp_sources | on_each clang-format -i
  bazel_sources | on_each buildifier -lint=fix
  buf format --write proto
  web_sources | on_each biome check --write --linter-enabled=false
  python_sources | on_each ruff check --quiet --select=I --fix-only
  python_sources | on_each ruff format --quiet
}

lint() {
  local tool failed=()
  [[ -z $(web_sources) ]] || use_node
  [[ -z $(python_sources) ]] || use_environment python
  [[ -z $(charts) ]] || use_environment helm
  if [[ " ${flags[*]} " == *" --fix "* ]]; then
    format
    return
  fi
  for tool in clang-format layers buildifier buf shellcheck biome tsc ruff mypy helm clang-tidy cuda; do
    echo "== $tool" >&2
    "check_$tool" || failed+=("$tool")
  done
  ((${#failed[@]} == 0)) || die "Lint failed: ${failed[*]}. './run lint --fix' mends formatting."
  echo "Lint is clean." >&2
}
