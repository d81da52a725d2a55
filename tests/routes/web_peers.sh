#!/usr/bin/env bash
# The web benchmark runs, all of its methods draw the same crowd, and the animated ones draw it in the same pose.
# shellcheck source=web/tools/setup.sh
source "$(dirname "$0")/../../web/tools/setup.sh"

install_node
bench/web/run --count 6 --frames 1 --size 480x270 --json | node --input-type=module --eval '
    import assert from "node:assert/strict";
    import { json } from "node:stream/consumers";
    const { rows } = await json(process.stdin);
    console.table(rows);
    assert.equal(rows.length, 6);
    assert.ok(rows.every((row) => row.frame_ms > 0 && row.overlap > 0.25));
    assert.ok(rows.every((row) => row.overlap > 0.85 === (row.method !== "static")));'
