#!/usr/bin/env bash
# commands.sh HORDE FOLDER: checks that HORDE takes each flag in FOLDER/flags.txt, and prints each key in
# FOLDER/json-keys.txt. Both files explain their layout.
set -euo pipefail
export LC_ALL=C
horde=$(realpath "$1")
cd "$2"
status=0

# Reads indented JSON, and prints the path of each key, such as rows.method.
key_paths() {
    awk -F '"' '
        { depth = match($0, /[^ ]/); path[depth] = path[depth - 2] }
        $3 ~ /^:/ { path[depth] = path[depth] (path[depth] ? "." : "") $2; print path[depth] }' | sort -u
}

while read -ra words; do
    for flag in "${words[@]:1}"; do
        # Flags are parsed in order, so a bad one is refused before --help ends the program.
        "$horde" "${words[0]}" "$flag" --help >/dev/null || { echo "refused: horde ${words[0]} $flag" && status=1; }
    done
done < <(grep '^[a-z]' flags.txt)

while read -ra words; do
    if [[ ${words[0]} == horde ]]; then
        command=${words[1]}
        printed=$("$horde" "${words[@]:1}" | key_paths)
        continue
    fi
    for key in "${words[@]}"; do
        grep -qxF "$key" <<<"$printed" || { echo "missing: $key from horde $command" && status=1; }
    done
done < <(grep '^ *[a-z]' json-keys.txt)
exit "$status"
