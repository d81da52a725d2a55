#!/usr/bin/env bash
# Under Xvfb: real keys and mouse buttons reach a script in a window, and Escape ends it.
set -euo pipefail
command -v xdotool >/dev/null || exit 77
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cat >"$scratch/game.lua" <<'LUA'
local horde, game = require "horde", require "horde.game"
game.crowds[1] = horde.crowd(horde.load(os.getenv "BUILD_DIR" .. "/zombie.horde"), { sprites = false })
game.crowds[1]:spawn()
game.shadow_reach = 0
local ready
function game.update()
    ready = ready or io.open(game.folder .. "/ready", "w")
    if game.pressed "w" then print "w" end
    if game.wheel() ~= 0 then print(game.wheel()) end
    if game.pressed "mouse right" then print(game.mouse()) end
end
LUA

# D-Bus and the display drivers that SDL unloads leave memory behind. The headless tests look for leaks.
ASAN_OPTIONS=detect_leaks=0 "$BUILD_DIR/horde" run "$scratch/game.lua" --size 160x120 >"$scratch/output" &
game=$!
until [[ -e $scratch/ready ]]; do
    kill -0 "$game"
    sleep 0.1
done
window=$(xdotool search --sync --onlyvisible --name game.lua)
xdotool windowfocus --sync "$window" mousemove --window "$window" 40 90 sleep 0.5 key w sleep 0.2 click 4 click 3 sleep 0.2 key Escape
wait "$game"
diff "$scratch/output" <(printf 'w\n1.0\n0.25\t0.75\n')
