#!/usr/bin/env bash
# FetchContent from a git URL: the runtime with a C compiler alone, and then everything.
# shellcheck source=tests/routes/lib/routes.sh
source "$(dirname "$0")/lib/routes.sh"

needs git
mkdir repository
cp -r "$checkout"/{CMakeLists.txt,LICENSE,cmake,include,src} repository
git -C repository init --quiet
git -C repository add .
git -C repository -c user.name=route -c user.email= -c commit.gpgsign=false commit --quiet --message Horde
git -C repository tag release
fetch=(-DHORDE_URL="file://$scratch/repository" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON)

build_project host fetched "${fetch[@]}" -DRUNTIME_ONLY=ON -DCMAKE_CXX_COMPILER=false \
    -DCMAKE_DISABLE_FIND_PACKAGE_{PkgConfig,OpenMP}=ON
fetched/play "$BUILD_DIR/zombie.horde"
fetched/steer "$BUILD_DIR/zombie.horde"

# leaves_host_alone FOLDER
leaves_host_alone() {
    local command
    command=$(grep '"command".*/play\.dir/' "$1/compile_commands.json")
    ! grep -oE ' -(W|f|O|D|std=)[^ ]*|horde-src/src' <<<"$command" || fail "the host was compiled with those"
    grep -qx 'CMAKE_BUILD_TYPE:STRING=' "$1/CMakeCache.txt" || fail "the host's build type was changed"
    quietly cmake --install "$1" --prefix installed
    [[ ! -e installed && ! -e $1/CPackConfig.cmake ]] || fail "Horde joined the host's install"
}
leaves_host_alone fetched

build_project host hasty "${fetch[@]}" -DRUNTIME_ONLY=ON -DCMAKE_C_FLAGS=-ffast-math -DCMAKE_UNITY_BUILD=ON
hasty/play "$BUILD_DIR/zombie.horde"
hasty/steer "$BUILD_DIR/zombie.horde"

rm fetched/CMakeCache.txt
build_project host fetched "${fetch[@]}"
fetched/draw zombie.glb
leaves_host_alone fetched
