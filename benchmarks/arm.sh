#!/usr/bin/env bash
# Installs Mynah's wheel into a Debian arm64 root, and runs it there as on a Pi 4's processor. As root, after scripts/test:
#     benchmarks/arm.sh FOLDER [ARGUMENTS OF benchmarks.arm]
# FOLDER keeps the root and llama.cpp for the next run. Needs a Debian x86 host with the packages debootstrap,
# qemu-user-static, g++-aarch64-linux-gnu and cmake. Nothing is mounted, and the kernel is not told of the emulator.
set -euo pipefail
work=$(realpath -m "${1:?Give a folder to work in.}") && shift
cd "$(dirname "$0")/.."
python=${VENV:-$PWD/.venv}/bin/python root=$work/root
venv=$root/opt/mynah/venv
step() { printf '\n#### %s, after %d s\n' "$1" $SECONDS; }
mkdir -p "$work"

if [[ ! -d $root ]]; then
    step "Unpacking Debian"
    # The host's own release, so that its cross compiler fits. The packages' scripts would need the emulator.
    # shellcheck source=/dev/null
    debootstrap --arch=arm64 --variant=minbase --download-only --include=python3,libportaudio2,libatomic1 \
        "$(source /etc/os-release && echo "$VERSION_CODENAME")" "$work/debian" >"$work/debootstrap.log"
    for package in "$work"/debian/var/cache/apt/archives/*.deb; do
        dpkg --extract "$package" "$root.partial"
    done
    # There is no chroot, so an absolute link would lead to the host's file.
    find "$root.partial" -lname '/*' -printf '%l %p\n' | while read -r target link; do
        ln -sfnr "$root.partial$target" "$link"
    done
    # onnxruntime crashes on the host's.
    for core in {0..3}; do
        printf '%s\t: %s\n' processor "$core" Features 'fp asimd evtstrm crc32 cpuid' 'CPU implementer' 0x41 \
            'CPU architecture' 8 'CPU variant' 0x0 'CPU part' 0xd08 'CPU revision' 3
        echo
    done | install -D -m 644 /dev/stdin "$root.partial/proc/cpuinfo"
    mv "$root.partial" "$root"
    rm -rf "$work/debian"
fi

llama=$(grep -o 'llama-cpp-python==[0-9.]*' pyproject.toml)
if ! compgen -G "$work/wheels/llama_cpp_python-${llama#*==}-*.whl" >/dev/null; then
    step "Cross-compiling llama.cpp"
    as_in_setup=$("$python" -c 'import shlex; from daemon.cli.extras import CMAKE_ARGS; print(shlex.join(CMAKE_ARGS))')
    options=(
        "$as_in_setup" "-DGGML_NATIVE=OFF" "-DCMAKE_SYSTEM_NAME=Linux" "-DCMAKE_SYSTEM_PROCESSOR=aarch64"
        -DCMAKE_{C,CXX}_FLAGS=-mcpu=cortex-a72 -DCMAKE_{C,CXX}_FLAGS_RELEASE=-O1
    )
    CC=aarch64-linux-gnu-gcc CXX=aarch64-linux-gnu-g++ CMAKE_ARGS=${options[*]} CMAKE_BUILD_PARALLEL_LEVEL=$(nproc) \
        _PYTHON_HOST_PLATFORM=linux-aarch64 "$python" -m pip wheel -q --no-deps --no-cache-dir \
        --wheel-dir "$work/wheels" "$llama"
fi

step "Installing the wheel"
# Unlike pip, uv reads a dependency's conditions for the other machine, and so takes lgpio too.
[[ -x $work/uv/bin/uv ]] || "$python" -m pip install -q --target "$work/uv" uv
uv() { UV_CACHE_DIR=$work/uv-cache UV_SYSTEM_CERTS=1 "$work/uv/bin/uv" -q "$@"; }
version=$(basename "$(realpath "$root/usr/bin/python3")") && version=${version#python}
rm -f "$work"/wheels/mynah_voice-*.whl
uv build --python "$python" --wheel --out-dir "$work/wheels"
"$python" -m pip freeze --exclude-editable >"$work/x86-versions.txt"
uv pip install --python "$python" --python-version "$version" --python-platform aarch64-manylinux_2_36 \
    --target "$venv/lib/python$version/site-packages" --constraints "$work/x86-versions.txt" \
    --reinstall-package mynah-voice "$work"/wheels/{mynah_voice,llama_cpp_python-"${llama#*==}"}-*.whl
printf 'home = %s\n' "$root/usr/bin" >"$venv/pyvenv.cfg"
# Python takes this script for itself, so the children that it starts are emulated too.
install -D /dev/stdin "$venv/bin/python" <<SCRIPT
#!/bin/sh
unset PYTHONPATH LD_LIBRARY_PATH
exec qemu-aarch64-static -cpu cortex-a72 -L "$root" -0 "\$0" "$root/usr/bin/python3" "\$@"
SCRIPT

step "Running"
"$python" -m benchmarks.arm "$venv/bin/python" "$@"
step "All held"
