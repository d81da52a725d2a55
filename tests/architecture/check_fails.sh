#!/usr/bin/env bash
# Runs check.sh on a small tree, once as it should be and once with each kind of mistake.
set -euo pipefail
check=$(realpath "$(dirname "$0")/check.sh")
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
cd "$root"

# tree A B: the folders a and b, where b includes a. The arguments are what their rows list.
tree() {
    rm -rf src
    mkdir -p docs src/a src/b/nested
    echo '#include "a/own.h"' >src/a/a.c
    echo '#include "a/a.h"' >src/b/nested/b.c
    printf '%s\n' '| folder | job | includes |' '|---|---|---|' "| \`src/a\` | first | ${1:+\`$1\`} |" \
        "| \`src/b\` | second | ${2:+\`$2\`} |" >docs/architecture.md
}

expect_failure() {
    local output
    if output=$("$check" . 2>&1) || [[ $output != *"$1"* ]]; then
        echo "expected a failure with '$1', and got: $output"
        exit 1
    fi
}

tree "" a
"$check" .
mkdir src/c
expect_failure "src/c has no row"
tree "" a
rm -r src/b
expect_failure "src/b has a row but does not exist"
tree "" ""
expect_failure "src/b includes a, which its row does not list"
tree b a
expect_failure "src/a does not include b, which its row lists"
echo '#include "b/b.h"' >>src/a/a.c
expect_failure "the includes form a cycle"
