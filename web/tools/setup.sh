# shellcheck shell=bash
# What the web's scripts share. Sourcing this moves to the repository's root.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/common.sh"

has_node() {
    command -v npm >/dev/null && printf '%s\n' 20.19 "$(node --print process.versions.node)" | sort --version-sort --check=quiet
}

# The Node of Debian 12 and Ubuntu 24.04 is too old for the browser's driver and the linter.
install_node() {
    has_node || PATH=$PWD/build-node/bin:$PATH
    has_node && return
    command -v micromamba >/dev/null ||
        fail "the web package needs Node 20.19 or later with npm, or micromamba to install them with"
    echo "Installing Node into build-node with micromamba."
    micromamba create --yes --quiet --prefix "$PWD/build-node" --override-channels --channel conda-forge 'nodejs=22'
    hash -r
}

# install_modules FOLDER...: installs each folder's npm packages, unless they are as new as its lock file.
# Also installs Emscripten, without which src/layout.ts cannot be generated, nor the scripts type-checked.
install_modules() {
    install_packages web
    install_node || return
    local folder
    for folder in "$@"; do
        if [[ $folder/package-lock.json -nt $folder/node_modules/.package-lock.json ]]; then
            npm ci --prefix "$folder" --ignore-scripts --loglevel=error
        fi
    done
}

install_browser() {
    [[ -n ${CHROMIUM:-} ]] || command -v chromium >/dev/null || install_packages browser
}

# tools/wgsl.js takes both from the path, or else from here. Without them it still builds all but the WGSL.
install_tint() {
    type tint glslang &>/dev/null || scripts/fetch unstable dawn-tools glslang-tools >/dev/null || true
}

# build_web: builds web/dist.
build_web() {
    install_packages build
    install_modules web
    install_tint
    node web/tools/build.js
}
