# shellcheck shell=bash
# Shared by the scripts beside it. Leaves the shell in the root of the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Debian's Python packages belong to Debian's interpreter, whatever else is on PATH.
export PYTHON=/usr/bin/python3
export CMAKE_GENERATOR=Ninja
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

all_packages() { grep -v '^#' scripts/packages.txt; }
build_packages() { sed '/^# To lint and test/,$d; /^#/d' scripts/packages.txt; }

# Installs those of the packages named on standard input that are missing.
install_packages() {
  local package missing=() as_root=()
  while read -r package; do
    [[ -z $package || $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>&1) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# configure BUILD_FOLDER [CMAKE_OPTION...]. A unity build is several times shorter from scratch.
configure() {
  cmake -S . -B "$@" -DCMAKE_UNITY_BUILD=ON --log-level=WARNING -Wno-unused-cli >/dev/null
}
