# Sourced by the other scripts: the Debian 12 packages that they need.

build_packages=(
  build-essential cmake ninja-build pkgconf
  capnproto libcapnp-dev libelf-dev libre2-dev libgraphviz-dev libflatbuffers-dev libssh-dev openssh-client
  libarchive-dev zlib1g-dev liblz4-dev libsqlite3-dev libfmt-dev libcbor-dev nlohmann-json3-dev libcli11-dev catch2
  qt6-base-dev qt6-svg-dev qt6-qpa-plugins libgl-dev fonts-dejavu-core
)
# Without these, all but the Python package still builds.
python_packages=(python3-dev pybind11-dev python3-numpy)
test_packages=(zip zstd bzip2 xz-utils openssh-server libpam-wrapper python3-pytest python3-pandas python3-matplotlib)
pip_packages=(python3-venv python3-setuptools python3-wheel git)
fuzz_packages=(clang-22 libclang-rt-22-dev llvm-22 mold)
dev_packages=(clang-22 mold)
lint_packages=("${dev_packages[@]}" clang-format-14 clang-tidy-22 git jq flake8 mypy)

# Installs those of the named packages that are missing, and says so first.
install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. third_party/README.md lists what the build needs." >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing missing packages: ${missing[*]}" >&2
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "That needs root, and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}
