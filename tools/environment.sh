# shellcheck shell=bash
# Installs the project's conda environments and runs Bazel in them. Sourced by ./run.
#
# An environment lives in the cache under the hash of its file, so that every checkout shares it
# and an edit gives a new one. Several processes may ask for the same one at once.

: "${root:?the folder of the checkout}"
cache=${XDG_CACHE_HOME:-$HOME/.cache}/mandel
micromamba_url=${MANDEL_MICROMAMBA_URL:-https://github.com/mamba-org/micromamba-releases/releases/download/2.4.0-1/micromamba-linux-64}

# die MESSAGE [STATUS]
die() {
  echo "$1" >&2
  exit "${2-1}"
}

# download URL FILE
download() {
  if type -P curl >/dev/null; then
    curl --fail --silent --show-error --location --connect-timeout 30 --output "$2" "$1"
  elif type -P wget >/dev/null; then
    wget --no-verbose --timeout=30 --tries=2 --output-document="$2" "$1"
  else
    echo "Neither curl nor wget is installed." >&2
    return 1
  fi
}

# Leaves micromamba at the given path only if it matches the checksum published beside it.
download_micromamba() (
  scratch=$(mktemp -d "$cache/download.XXXXXX")
  trap 'rm -rf "$scratch"' EXIT
  echo "Downloading $micromamba_url" >&2
  for suffix in "" .sha256; do
    download "$micromamba_url$suffix" "$scratch/micromamba$suffix" ||
      die "Cannot download $micromamba_url$suffix. Install micromamba, mamba or conda, or set MANDEL_MICROMAMBA_URL to a mirror."
  done
  [[ $(sha256sum <"$scratch/micromamba" | cut -c1-64) == "$(cut -c1-64 "$scratch/micromamba.sha256")" ]] ||
    die "$micromamba_url does not match its checksum, and was not run."
  chmod +x "$scratch/micromamba"
  mv "$scratch/micromamba" "$1"
)

# install_environment FILE PREFIX
install_environment() {
  local installer packages options=()
  if ! installer=$(type -P micromamba || type -P mamba || type -P conda); then
    installer=$cache/micromamba
    options=(--root-prefix "$cache/packages")
    [[ -x $installer ]] || download_micromamba "$installer"
  fi
  # The installers disagree on how to read the file's `channels`, so they get a plain list.
  mapfile -t packages < <(sed -n 's/^  - \([^ ]*\).*/\1/p' "$1")
  # No --quiet: with it, micromamba fails without a word.
  # CUDA's packages build with any driver, but would refuse a machine whose own is too old for them.
  CONDA_OVERRIDE_CUDA=13.0 "$installer" create --yes --override-channels --channel conda-forge --prefix "$2" \
    "${options[@]}" "${packages[@]}"
}

# Copies each package's licences into PREFIX/licenses, for bundles. Installers leave them in their
# package cache, which users may clean.
keep_licenses() {
  local record package
  mkdir -p "$1/licenses"
  for record in "$1"/conda-meta/*.json; do
    [[ -e $record ]] || continue
    package=$(sed -n 's/.*"extracted_package_dir": "\([^"]*\)".*/\1/p' "$record")
    [[ -d $package/info/licenses ]] || continue
    cp -RLT "$package/info/licenses" "$1/licenses/$(basename "$record" .json)"
  done
}

file_of() { echo "$root/tools/environments/$1.yml"; }

prefix_of() { echo "$cache/env-$(sha256sum <"$(file_of "$1")" | cut -c1-12)"; }

# Puts the programs of an environment on PATH, installing them first if need be.
use_environment() {
  local prefix
  [[ $(uname -sm) == "Linux x86_64" ]] || die "Mandel needs Linux on x86-64; this is $(uname -sm)."
  [[ $cache == /* && $cache != *" "* ]] ||
    die "The toolchain needs an absolute path with no space, not '$cache'. Set XDG_CACHE_HOME to another folder."
  prefix=$(prefix_of "$1")
  mkdir -p "$cache"
  (
    flock 9
    if [[ ! -e $prefix/complete ]]; then
      echo "Installing the $1 environment into $prefix" >&2
      rm -rf "$prefix"
      install_environment "$(file_of "$1")" "$prefix" >&2 </dev/null
      keep_licenses "$prefix"
      touch "$prefix/complete"
    fi
  ) 9>"$prefix.lock"
  PATH=$prefix/bin:$PATH
}

# Puts Node and the tools of package.json on PATH, installing them and the browser if need be.
use_node() {
  local stamp
  use_environment browser
  stamp=$root/viewer/node_modules/.installed-$(sha256sum <"$root/viewer/package-lock.json" | cut -c1-12)
  (
    flock 9
    if [[ ! -e $stamp ]]; then
      echo "Installing package.json into $root/viewer/node_modules" >&2
      npm ci --prefix "$root/viewer" --include=dev --ignore-scripts --no-audit --no-fund >&2 </dev/null
      touch "$stamp"
    fi
  ) 9<"$root/viewer/package-lock.json"
  PATH=$root/viewer/node_modules/.bin:$PATH
}

# Moves to the checkout, with the compilers and Bazel at hand.
enter_build_environment() {
  cd "$root" || exit
  use_environment build
  CONDA_PREFIX=$(prefix_of build)
  LINT_PREFIX=$(prefix_of lint)
  BROWSER_PREFIX=$(prefix_of browser)
  export CONDA_PREFIX LINT_PREFIX BROWSER_PREFIX JAVA_HOME=$CONDA_PREFIX/lib/jvm
}

# conda's `bazel` is a wrapper that splits arguments at spaces, so this calls what it wraps.
exec_bazel() {
  exec bazel-real --output_user_root "$CONDA_PREFIX/share/bazel" "${1-help}" \
    --disk_cache="$cache/bazel" "${@:2}"
}

bazel() (exec_bazel "$@")
