#!/usr/bin/env bash
# check.sh ROOT: compares the table of folders in ROOT/docs/architecture.md with the #include lines under ROOT/src.
set -euo pipefail
export LC_ALL=C
cd "$1"

# Both print "FOLDER" for each folder, and "FOLDER OTHER" for each other folder that it includes.
documented() {
    awk -F ' *[|] *' '
        !/^[|]/ { column = 0 }
        $2 == "folder" { for (i = 3; i < NF; i++) if ($i == "includes") column = i }
        column && $2 ~ /^`src\/[^`]+`$/ {
            folder = substr($2, 6, length($2) - 6)
            print folder
            count = split($column, words, "`")
            for (i = 2; i < count; i += 2) print folder, words[i]
        }' docs/architecture.md | sort -u
}

actual() {
    local path folder
    for path in src/*/; do
        folder=$(basename "$path")
        echo "$folder"
        find "$path" -type f -exec sed -n 's|^ *# *include *"\([^/"]*\)/.*|\1|p' {} + |
            awk -v folder="$folder" '$1 != folder { print folder, $1 }'
    done | sort -u
}

problems=$(
    comm -13 <(documented) <(actual) |
        awk '{ print "src/" $1, NF == 1 ? "has no row" : "includes " $2 ", which its row does not list" }'
    comm -23 <(documented) <(actual) |
        awk '{ print "src/" $1, NF == 1 ? "has a row but does not exist" : "does not include " $2 ", which its row lists" }'
    actual | awk 'NF == 2' | tsort >/dev/null || echo "the includes form a cycle"
)
if [[ -n $problems ]]; then
    printf 'docs/architecture.md and src/ disagree:\n%s\n' "$problems"
    exit 1
fi
