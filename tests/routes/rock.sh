#!/usr/bin/env bash
# Installs the rock from a copy of the checkout, for Lua 5.4 and for LuaJIT, and bakes and plays with it elsewhere.
set -euo pipefail
command -v luarocks >/dev/null || exit 77
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/checkout"
cp -r CMakeLists.txt ./*.rockspec LICENSE cmake include src "$scratch/checkout"
cp assets/zombie.glb "$scratch"

# try_rock INTERPRETER VERSION INCLUDE_FOLDER
try_rock() {
    local tree="$scratch/$1"
    (cd "$scratch/checkout" && luarocks --lua-version "$2" --tree "$tree" make "LUA_INCDIR=$3")
    cd "$scratch"
    LUA_CPATH="$tree/lib/lua/$2/?.so" "$1" - <<'LUA'
local horde = require "horde"
local crowd = horde.crowd(require "horde.bake" { inputs = { "zombie.glb" }, keep_clips = { "walk" } })
local id = crowd:spawn { clip = "walk" }
crowd:advance(0.5)
assert(math.abs(crowd:time(id) - 0.5) < 1e-6)
local world = require "horde.steer".world { min = { -1, -1 }, max = { 1, 1 } }
world:add(crowd, id)
assert(world:has(crowd, id))
LUA
}

try_rock lua5.4 5.4 "$(pkg-config --variable=includedir lua5.4)/lua5.4"
try_rock luajit 5.1 "$(pkg-config --variable=includedir luajit)"
