#!/usr/bin/env bash
# deploy/notices.sh BUNDLE: adds the licences of the third-party code in an unpacked bundle, and an
# index of them, as BUNDLE/share/doc/mandel. Called by bundle.sh.
set -euo pipefail
bundle=$1
out=$bundle/share/doc/mandel
records=$CONDA_PREFIX/conda-meta

# Header-only and static libraries leave no trace in a program, so every package of the build
# counts as compiled in unless it is named here.
not_compiled_in='bazel|gxx_linux-64|sysroot_linux-64|cuda-(version|nvcc-.*|cudart-dev)|patchelf|esbuild'
not_compiled_in+='|gtest|gmock|benchmark|zlib|libsqlite'

# Prints conda's record of each package with code in the bundle.
bundled_records() {
  local package
  find "$bundle/lib/mandel" -type f -printf '"lib/%f"\n' | grep -lF -f /dev/stdin "$records"/*.json
  sed -n 's/^  - \([^=]*\).*/\1/p' tools/environments/build.yml | grep -vxE "$not_compiled_in" |
    while read -r package; do printf '%s\n' "$records/$package"-[0-9]*.json; done
}

# field NAME RECORD
field() { grep -m1 "^ *\"$1\": " "$2" | cut -d'"' -f4; }

mkdir -p "$out/licenses"
# The LGPL and GCC's exception both extend this text, but their packages leave it out.
cp "$CONDA_PREFIX/share/doc/mpfr/COPYING" "$out/licenses/GPL-3.0"
cat >"$out/NOTICES" <<'END'
Mandel's programs contain or load the conda-forge packages below. Their licences are in licenses/.
conda-forge's recipe for each package names its source and patches. The libraries in lib/mandel
are shared ones, and you may replace them with builds of your own. Their code is unchanged, but
their tables for the loader have been edited, by deploy/prebind.cc in Mandel's source.

END

found=$(bundled_records | sort -u)
for record in $found; do
  package=$(field name "$record")
  case $package in
    libgcc | libgomp) texts=$CONDA_PREFIX/share/licenses/gcc-libs ;;
    libstdcxx) texts=$CONDA_PREFIX/share/licenses/libstdc++ ;;
    *) texts=$CONDA_PREFIX/licenses/$(basename "$record" .json) ;;
  esac
  if [[ ! -d $texts ]]; then
    echo "The licence of $package is not at $texts. Delete $CONDA_PREFIX to install it again." >&2
    exit 1
  fi
  cp -RL "$texts" "$out/licenses/$package"
  printf '%-20s %-12s %s\n' "$package" "$(field version "$record")" "$(field license "$record")"
done >>"$out/NOTICES"
