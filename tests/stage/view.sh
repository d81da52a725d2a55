#!/usr/bin/env bash
# view.sh HORDE MODEL: drives `horde view` with real key and mouse events, on an X server of its own.
set -euo pipefail
horde=$1 model=$2
if ! command -v Xvfb >/dev/null || ! command -v xdotool >/dev/null; then
    echo "skipped: needs Xvfb and xdotool"
    exit 77
fi

folder=$(mktemp -d)
trap 'jobs -p | xargs -r kill 2>/dev/null; wait; rm -rf "$folder"' EXIT
cd "$folder"

# eventually WHAT COMMAND...
eventually() {
    local what=$1
    shift
    for _ in $(seq 600); do
        "$@" && return
        sleep 0.05
    done
    echo "failed: $what; the title is '$(xdotool getwindowname "$window")'" >&2
    cat errors >&2
    exit 1
}
screen() { cksum <Xvfb_screen0; }
title_is() { [[ $(xdotool getwindowname "$window") == "$1" ]]; }
screen_is() { [[ $(screen) == "$1" ]]; }
screen_is_not() { ! screen_is "$1"; }
find_window() { window=$(xdotool search --onlyvisible --name '^z.horde'); }
has_lines() { (($(wc -l <cameras) == $1)); }

# Leaves the camera in $camera. Events are handled in order, so by the third answer all before are on the screen.
ask_camera() {
    for _ in 1 2 3; do
        local lines=$(($(wc -l <cameras) + 1))
        xdotool key c
        eventually "C prints the camera" has_lines "$lines"
    done
    camera=$(tail -n 1 cameras)
}

# moves_camera WHAT XDOTOOL_ARGUMENT...
moves_camera() {
    local what=$1 before=$camera picture
    picture=$(screen)
    shift
    xdotool "$@" mousemove 100 100
    ask_camera
    eventually "$what moves the camera" test "$camera" != "$before"
    eventually "$what changes the picture" screen_is_not "$picture"
}

Xvfb -displayfd 3 -screen 0 320x240x24 -fbdir . -nolisten tcp -nocursor 3>display 2>server-errors &
window=0
touch errors
eventually "the X server starts" test -s display
DISPLAY=:$(<display)
export DISPLAY SDL_VIDEODRIVER=x11

"$horde" bake "$model" --clip idle --clip walk --no-levels -o z.horde >/dev/null
# D-Bus and the display drivers that SDL unloads leave memory behind. The headless tests look for leaks.
# On one path, since the trials of the other would change a few pixels.
ASAN_OPTIONS=detect_leaks=0 "$horde" view z.horde --count 1 --size 320x240 --path raster >cameras 2>errors &
viewer=$!
eventually "a window opens" find_window
xdotool windowfocus "$window" mousemove 100 100
eventually "it plays the first loop" title_is "z.horde - 1 - idle"

xdotool key Right Right Up Up Down
eventually "keys choose the clip and the count" title_is "z.horde - 2 - walk"
xdotool key Left Left Left h
ask_camera
eventually "the clips wrap round" title_is "z.horde - 2 - walk"
eventually "the crowd moves" screen_is_not "$(screen)"

xdotool key space f
ask_camera
eventually "Space pauses" title_is "z.horde - 2 - walk - paused"
framed=$(screen)
ask_camera
eventually "a paused crowd stands still" screen_is "$framed"

moves_camera "a drag" mousedown 1 mousemove 140 110 mouseup 1
moves_camera "a right drag" mousedown 3 mousemove 120 120 mouseup 3
moves_camera "the wheel" click 4
xdotool key f
eventually "F frames the scene again" screen_is "$framed"

echo "not a model" >z.horde
eventually "a bad file is reported" grep -q "keeping the last good version: z.horde" errors
eventually "and is reported on the screen" screen_is_not "$framed"

# In other units and another order, it is the same character doing the same thing.
"$horde" bake "$model" --clip walk --clip die --height 180 --no-levels -o z.horde >/dev/null
eventually "a good file is reloaded" grep -q "reloaded z.horde" errors
ask_camera
eventually "the clip is found by name" title_is "z.horde - 2 - walk - paused"
xdotool key Right
eventually "the new clips are there" title_is "z.horde - 2 - die - paused"

xdotool key Escape
wait "$viewer"
