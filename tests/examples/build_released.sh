#!/usr/bin/env bash
# build_released.sh BUILD PROJECT OUT SANITIZERS: installs a build of Horde under OUT, and builds PROJECT against it.
set -euo pipefail
rm -rf "$3"
cmake --install "$1" --prefix "$3/prefix" >/dev/null
cmake -S "$2" -B "$3" -DCMAKE_PREFIX_PATH="$3/prefix" -DCMAKE_C_FLAGS="${4:+-fsanitize=$4}" --log-level=WARNING
cmake --build "$3" --parallel 2
