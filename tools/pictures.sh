#!/usr/bin/env bash
# Draws the pictures in docs/images again, with build/horde and ImageMagick: all of them, or those that are named.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Each draws $picture at twice its size.
draw_horde() {
    build/horde run tools/poster.lua --headless --frames 99999 --size 3200x1520 -o "$picture"
}

draw_variety() {
    build/horde run tools/pictures.lua variety --headless --size 1600x440 -o "$picture"
}

draw_steering() {
    build/horde run tools/pictures.lua steering --headless --frames 1200 --size 1600x640 -o "$picture"
}

draw_levels() {
    local level
    for level in 0 1 2 3 4; do
        build/horde export assets/zombie.json --to sprites --clip walk --fps 1 --directions 1 --elevation 10 --size 360 \
            --lod $level -o "$scratch/$level" >/dev/null
    done
    convert "$scratch"/?/*.png -bordercolor none -border 40x16 -background none -gravity south +append +repage \
        -background white -flatten "$picture"
}

names=("$@")
(($# > 0)) || names=(horde variety steering levels)
for name in "${names[@]}"; do
    picture=$scratch/$name.png
    "draw_$name"
    convert "$picture" -resize 50% -quality 80 -strip "docs/images/$name.jpg"
done
