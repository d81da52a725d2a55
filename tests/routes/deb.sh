#!/usr/bin/env bash
# Makes the Debian package, checks what it depends on, and uses it unpacked.
# shellcheck source=tests/routes/lib/installed.sh
source "$(dirname "$0")/lib/installed.sh"

needs dpkg-deb dpkg-shlibdeps apt-get file
build_shared_horde
quietly cpack --config "$built/CPackConfig.cmake" -B packages
package=$(echo "$scratch"/packages/horde_*.deb)
dpkg-deb --extract "$package" root
prefix=$scratch/root/usr

quietly apt-get install --simulate "$package"
dpkg-deb --contents "$package" >contents
! grep -vE '^[-dl]rw[-x]r.[-x]r.[-x] root/root .* \./usr/' contents || fail "those are outside /usr, or not root's"
dpkg-deb --info "$package" shlibs | grep '^libhorde ' >/dev/null || fail "other packages could not depend on this one"

depends=" $(dpkg-deb --field "$package" Depends | tr -d ,) "
find "$prefix" -type f \( -name '*.so*' -o -path '*/bin/*' \) -exec objdump -p {} + >headers
for library in $(awk '$1 == "NEEDED" && $2 !~ /^libhorde/ { print $2 }' headers | sort -u) libEGL.so.1 libGL.so.1; do
    dpkg-query --search "*/$(cc -print-multiarch)/$library" | cut -d: -f1 >owners
    grep -qwFf owners <<<"$depends" || fail "nothing in$depends provides $library"
done

for language in wgsl/mesh.vert.wgsl hlsl/mesh.vert.hlsl msl/mesh.vert.metal; do
    [[ -s $prefix/share/horde/shaders/$language ]] || fail "the package lacks $language"
done

# Lua finds the modules with no search path set, once they are in /usr.
for lua in lua5.4:5.4 luajit:5.1; do
    needs "${lua%:*}"
    module=$(cd root && find usr -path "*/lua/${lua#*:}/horde.so")
    [[ ";$("${lua%:*}" -E -e 'print(package.cpath)');" == *";/${module%/*}/?.so;"* ]] || fail "$lua misses /$module"
done
check_install
