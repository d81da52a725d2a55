#!/usr/bin/env bash
# Runs the runtime's tests on arm64, under qemu.
# shellcheck source=tests/routes/lib/routes.sh
source "$(dirname "$0")/lib/routes.sh"

triplet=aarch64-linux-gnu
needs $triplet-gcc qemu-aarch64 apt-get

# cmocka for arm64, from this system's apt sources. The lists are private, so no architecture is added to the machine.
cmocka=$BUILD_DIR/routes/arm64-cmocka
if [[ ! -d $cmocka ]]; then
    mkdir -p lists/partial "$BUILD_DIR/routes"
    touch status
    apt=(apt-get -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Acquire::Languages=none
        -o Dir::State="$scratch" -o Dir::State::status="$scratch/status" -o Dir::Cache="$scratch")
    "${apt[@]}" -qq update 2>&1 || true
    "${apt[@]}" -qq download libcmocka0 libcmocka-dev 2>&1 || skip "the apt sources have no cmocka for arm64"
    for package in *.deb; do
        dpkg-deb --extract "$package" cmocka
    done
    mv cmocka "$cmocka"
fi

export PKG_CONFIG_SYSROOT_DIR=$cmocka PKG_CONFIG_LIBDIR=$cmocka/usr/lib/$triplet/pkgconfig
build_runtime arm64 Linux $triplet -DHORDE_TESTS=ON "-DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64;-L;/usr/$triplet"
for area in asset crowd sprites steer; do
    ctest --test-dir "$built" --show-only | grep ": ${area}_" >/dev/null || fail "there are no $area tests"
done
ctest --test-dir "$built" --output-on-failure --parallel "$(nproc)"
