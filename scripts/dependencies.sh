# What each script needs from the system, and how to get it. Sourced, not run.
# shellcheck shell=bash

missing_packages=()

need_build_tools() {
  if [[ -z ${MLIR_DIR:-} ]]; then
    need libmlir-22-dev test -f /usr/lib/llvm-22/lib/cmake/mlir/MLIRConfig.cmake
    need llvm-22-dev test -f /usr/lib/llvm-22/lib/cmake/llvm/LLVMConfig.cmake
    need mlir-22-tools has mlir-opt-22
  fi
  if is_debian; then
    # Elsewhere any compiler will do, and the rest are comforts.
    need clang-22 has "${CXX:-clang++-22}"
    need lld-22 has ld.lld-22
    need ccache has ccache
    need fonts-liberation2 test -d /usr/share/fonts/truetype
    need xdg-utils has xdg-open
  else
    need clang-22 has "${CXX:-clang++-22}" c++
  fi
  need cmake has cmake
  need ninja-build has ninja
  need pkg-config has pkg-config
  need nlohmann-json3-dev has_library nlohmann_json
  need libcereal-dev test -f /usr/include/cereal/cereal.hpp
  need libmicrohttpd-dev has_library libmicrohttpd
  need libseccomp-dev has_library libseccomp
  need zlib1g-dev has_library zlib
  need graphviz has dot
  need nodejs has node
  need npm has npm
}

need_test_build_tools() {
  if [[ -z ${MLIR_DIR:-} ]]; then
    need llvm-22-tools has FileCheck-22
  fi
  need libgtest-dev has_library gtest
  need libgmock-dev has_library gmock
  need libvulkan-dev has_library vulkan
  need python3 has python3
}

need_test_tools() {
  need_build_tools
  need_test_build_tools
  need chromium has chromium
  need mlir-16-tools has mlir-opt-16
  need spirv-tools has spirv-val
  need mesa-vulkan-drivers compgen -G '/usr/share/vulkan/icd.d/lvp_icd*' >/dev/null
}

need_lint_tools() {
  need_build_tools
  need_test_build_tools
  need clang-format-22 has clang-format-22
  need clang-tidy-22 has clang-tidy-22
  need libclang-22-dev test -f /usr/lib/llvm-22/include/clang/AST/ASTContext.h
  need shellcheck has shellcheck
  need black has black
  need mypy has mypy
}

need_package_tools() {
  need dpkg-dev has dpkg-shlibdeps
  need file has file
}

# find_or_install PROGRAM VERSION FOLDER: prints the path of a PROGRAM of that version or a
# later one. Debian 12 has none, so a missing one is installed from conda-forge, into FOLDER.
find_or_install() {
  local program
  for program in "$(command -v "$1")" "$3/bin/$1"; do
    if [[ $(PATH=$3/bin:$PATH "$program" --version 2>/dev/null | grep -v '^\[') =~ [0-9]+\.[0-9]+ ]] &&
      printf '%s\n' "$2" "${BASH_REMATCH[0]}" | sort --version-sort --check=quiet; then
      echo "$program"
      return
    fi
  done
  has micromamba || return
  echo "Installing with micromamba, into $3: $1" >&2
  micromamba create --quiet --yes --prefix "$3" --override-channels --channel conda-forge \
    "$1>=$2" >&2 && echo "$3/bin/$1"
}

# need PACKAGE PROBE...: notes Debian's PACKAGE as missing unless the probe succeeds. Probing
# respects tools from other sources, such as a Node.js with which Debian's npm would conflict.
need() {
  local package=$1
  shift
  [[ " ${missing_packages[*]} " == *" $package "* ]] || "$@" || is_installed "$package" ||
    missing_packages+=("$package")
}

install_missing() {
  ((${#missing_packages[@]})) || return 0
  is_debian || give_up "Packages are installed automatically only on Debian."

  local as_root=()
  if ((EUID != 0)); then
    has sudo || give_up "Installing packages takes root, and there is no sudo."
    as_root=(sudo)
  fi
  echo "Installing with ${as_root[*]:+sudo }apt-get: ${missing_packages[*]}" >&2
  # One unreachable source fails the update, yet the others may have all that we need.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing_packages[@]}" </dev/null >&2 ||
    give_up "apt-get could not install the packages."
  missing_packages=()
}

# Call it in the repository's root.
install_npm_packages() {
  ! cmp -s package-lock.json node_modules/.installed-lock.json || return 0
  echo "Installing with npm, into node_modules: the packages of package-lock.json" >&2
  # No package needs its install script, and some of those download binaries.
  npm ci --ignore-scripts </dev/null >&2
  cp package-lock.json node_modules/.installed-lock.json
}

give_up() {
  cat >&2 <<MESSAGE
$1
Install these, named as in Debian 12, and try again:
  ${missing_packages[*]}
To use your own build of LLVM and MLIR 22, set MLIR_DIR to its lib/cmake/mlir folder.
MESSAGE
  exit 1
}

# Succeeds if any of the given commands exists.
has() {
  command -v "$@" >/dev/null
}

has_library() {
  has pkg-config && pkg-config --exists "$1"
}

is_installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

is_debian() {
  grep -qsx ID=debian /etc/os-release
}
