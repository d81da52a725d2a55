#!/usr/bin/env bash
# Builds the Godot addon's zips, and uses the demo's as a user would: imports, calls, the editor, and an exported pack.
# The Compatibility and Forward+ renderers each draw scenes that are compared with OpenGL's pictures.
# shellcheck source=tests/routes/lib/routes.sh
source "$(dirname "$0")/lib/routes.sh"

[[ $(uname -m) == x86_64 ]] || skip "scripts/fetch runs programs on x86-64 only"
quietly "$checkout/scripts/fetch" unstable godot mesa-vulkan-drivers libgl1-mesa-dri libglx-mesa0 libgl1 libvulkan1
BUILD_DIR=$BUILD_DIR quietly "$checkout/scripts/godot-addon"
export XDG_CONFIG_HOME=$scratch/config XDG_DATA_HOME=$scratch/data

# godot ARGUMENT...: a script that cannot be parsed would leave it running.
godot() {
    local display=(xvfb-run --auto-servernum)
    [[ $* != *--headless* ]] || display=()
    timeout 900 "${display[@]}" "$checkout/scripts/fetch" run godot --audio-driver Dummy "$@"
}

# passes SCRIPT ARGUMENT...
passes() {
    local output
    output=$(godot --script "$@" 2>&1) || fail "$*"$'\n'"$(tail -n 100 <<<"$output")"
    grep -E '%$|^[0-9]+ checks' <<<"$output"
    [[ $output == *' checks, 0 failed'* ]] || fail "$* did not finish"
    # The editor itself leaks when a script ends it.
    [[ $1 == editor.gd ]] || ! grep -E 'leaked|still in use' <<<"$output" || fail "$* leaks"
}

unzip -q "$BUILD_DIR/horde-godot-demo.zip"
cd horde-demo
diff <(unzip -Z1 "$BUILD_DIR/horde-godot.zip" | grep -v '/$' | sort) <(find addons -type f | sort) ||
    fail "the two zips have different addons"
library=addons/horde/linux-x86_64/libhorde-godot.so
! readelf --dynamic $library | grep NEEDED | grep -vE 'lib[cm]\.so' || fail "what a game ships needs those"
chmod -x addons/horde/linux-x86_64/baker/horde # as Godot's own unzipping leaves it

cp "$checkout"/tests/godot/* .
mkdir .godot expected
touch expected/.gdignore
echo res://addons/horde/horde.gdextension >.godot/extension_list.cfg
awk '/^```$/ && inside { exit } inside; /^```gdscript/ { inside = 1 }' "$checkout/docs/godot.md" >manual.gd
cp "$checkout"/src/godot/classes/*.xml expected
cp "$checkout/tests/import/data/square.fbx" "it's \$HOME é.fbx"
mv fbx.import.txt "it's \$HOME é.fbx.import"
echo '{"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{}]}' >level.gltf
printf '[gd_scene format=3]\n[node name="Level" type="Node3D"]\n' >level.tscn
echo '{"inputs": ["zombie.crowd.glb"], "keep_clips": ["walk"]}' >recipe.crowd.json
sed 's/"materials": .*//; s/"textures": .*//; s/"images": .*//; s/, "material": 0//' card.gltf >plain.gltf
# The baker lists this name, which is more than a pipe holds.
sed "s/{\"mesh\": 0}/{\"mesh\": 0, \"name\": \"$(printf '%070000d' 0)\"}/" plain.gltf >wordy.crowd.gltf
horde=$BUILD_DIR/horde
quietly "$horde" bake "$checkout/assets/zombie.json" -o expected/zombie.horde
quietly "$horde" bake "$checkout/assets/zombie.json" -o dressed.horde --store bones --mask upper=spine --dye mesh:zombie=1
quietly "$horde" bake "$checkout/assets/zombie-varied.json" -o varied.horde --clip walk
mv card.gltf expected
cp "$checkout/docs/images/horde.jpg" expected
quietly "$horde" bake expected/card.gltf -o card.horde --texture-budget 300K
for picture in field field-ground field-shadows features textures variety; do
    IFS=- read -ra scene <<<"$picture"
    quietly "$horde" run pictures.lua --headless --frames 1 --size 480x270 -o "expected/$picture.png" "${scene[@]}"
done

mkdir -p ../game
quietly godot --headless --export-pack Linux ../game/game.pck
! grep ERROR "$scratch/output" || fail "importing or exporting reported those"
# A full export puts the library beside the game, but that takes templates, which Debian lacks.
cp --parents $library ../game
expected=$PWD/expected
(cd ../game && passes pictures.gd --main-pack game.pck --rendering-method forward_plus -- "$expected") >../exported 2>&1 &
trap 'wait; rm -rf "$scratch"' EXIT

passes calls.gd --headless
passes editor.gd --rendering-method gl_compatibility --editor siege.tscn
passes pictures.gd --rendering-method gl_compatibility -- "$expected"
wait $! || fail "the exported pack: $(<../exported)"
cat ../exported
