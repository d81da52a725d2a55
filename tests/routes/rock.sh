#!/usr/bin/env bash
# Installs the rock from a copy of the checkout, for Lua 5.4 and for LuaJIT, and bakes and steers with it elsewhere.
set -euo pipefail
command -v luarocks >/dev/null || exit 77
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/checkout"
cp -r CMakeLists.txt ./*.rockspec LICENSE cmake include src "$scratch/checkout"
cp assets/zombie.glb tests/routes/host/play.lua "$scratch"

# try_rock INTERPRETER VERSION INCLUDE_FOLDER
try_rock() {
    local tree="$scratch/$1"
    (cd "$scratch/checkout" && luarocks --lua-version "$2" --tree "$tree" make "LUA_INCDIR=$3")
    cd "$scratch"
    LUA_CPATH="$tree/lib/lua/$2/?.so" "$1" play.lua zombie.glb
}

try_rock lua5.4 5.4 "$(pkg-config --variable=includedir lua5.4)/lua5.4"
try_rock luajit 5.1 "$(pkg-config --variable=includedir luajit)"
