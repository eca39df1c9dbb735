#!/usr/bin/env bash
# install.sh BUILD CC: each way to install and link visbuf draws the same picture of a glTF file.
set -euo pipefail
build=$1 cc=$2 here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cmake --install "$build" --prefix "$work/prefix" >/dev/null
cmake --install "$build" --prefix "$work/bundle" --component dist >/dev/null
mv bundle moved
test "$(du -sm moved | cut -f1)" -lt 36

cmake -S "$here/user" -B user -G Ninja -DCMAKE_C_COMPILER="$cc" -DCMAKE_PREFIX_PATH="$work/prefix" >/dev/null
cmake --build user >/dev/null
PKG_CONFIG_PATH=$(dirname "$(find "$work/prefix" -name visbuf.pc)")
export PKG_CONFIG_PATH
read -ra flags <<<"$(pkg-config --cflags --libs visbuf)"
"$cc" "$here/../../examples/file_to_png/main.c" "${flags[@]}" -Wl,-rpath,"$PKG_CONFIG_PATH/.." -o user/with_pkg_config

printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' >model.obj
prefix/bin/visbuf export model.obj -o model.glb
moved/bin/visbuf render model.glb --size 640x480 -o expected.png
for program in user/with_*; do
    "$program" model.glb actual.png
    cmp expected.png actual.png
    rm actual.png
done
