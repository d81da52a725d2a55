#!/usr/bin/env bash
# The npm package from its tarball, with WebGL and WebGPU, the demo and the vertex animation export, in headless Chromium.
# shellcheck source=web/tools/setup.sh
source "$(dirname "$0")/../../web/tools/setup.sh"

install_browser
build_web
node --test --test-reporter=spec --test-concurrency=2 web/test/*.test.js
# Chromium's software GL computes mediump in 32 bits, and goes on after a discard. Mesa's OpenGL ES uses 16, as phones
# do, and stops.
ANGLE=gles-egl node --test --test-reporter=spec --test-name-pattern='mediump|derivatives' web/test/package.test.js
