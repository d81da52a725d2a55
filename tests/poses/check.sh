#!/usr/bin/env bash
# check.sh HORDE MODELS [BAKE_OPTION...]: holds the program against the reference poses in $HORDE_TEST_DATA/models/MODELS.
set -euo pipefail
if [[ -z ${HORDE_TEST_DATA:-} ]]; then
    echo "Skipped: HORDE_TEST_DATA names no folder of outside models."
    exit 77
fi
exec python3 "$HORDE_TEST_DATA/tools/check-poses" "$1" "$HORDE_TEST_DATA/models/$2" "${@:3}"
