#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The library and the Python package with another libc, and on other CPUs.
# shellcheck source=selftests/lib/ktap.sh
. selftests/lib/ktap.sh

out=$PWD/build/selftests/library
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# chooses CODE CPU
chooses() {
	[ "$(selftests/drivers/emulate x86_64 -cpu "$2" "$out/implementation" 2>/dev/null)" = "$1" ]
}

any_vendor() {
	local vendor

	for vendor in GenuineIntel HygonGenuine CentaurHauls '  Shanghai  '; do
		chooses avx "Haswell,vendor=$vendor"
	done
	chooses vaes256 max,vendor=HygonGenuine
}

old_cpus() {
	chooses aesni Haswell,-xsave
	chooses generic Nehalem
}

works_with_musl() {
	[ "$("$out/musl/implementation")" = "$("$out/implementation")" ]
}

# A partial link leaves out libc's start files, which Debian 12 does not mark.
keeps_shadow_stacks() {
	cc -r -nostdlib -o "$work/all.o" -Wl,--whole-archive "$out/musl/libsilver-cpfb.a"
	readelf -n "$work/all.o" | grep 'IBT, SHSTK'
}

# Debian has no Python for musl, so this builds the extension and sees what it would need.
package_with_musl() {
	# Debian's Python.h needs this one folder of glibc's tree.
	mkdir "$work/x86_64-linux-gnu"
	ln -s /usr/include/x86_64-linux-gnu/python3* "$work/x86_64-linux-gnu"
	CC=musl-gcc LDSHARED='musl-gcc -shared -L/usr/lib/x86_64-linux-musl' \
		CFLAGS="-O0 -Werror=implicit-function-declaration -I$work" \
		scripts/venv selftests/library/build-package.sh "$work"
	readelf -d "$work"/site/silver_cpfb/_native*.so | grep 'NEEDED.*\[libc\.so\]'
	fails /lib/ld-musl-x86_64.so.1 --list "$work"/site/silver_cpfb/_native*.so >"$work/needs" 2>&1
	grep -q 'PyModuleDef_Init: symbol not found' "$work/needs"
	fails grep -E '^Error' <(grep -Ev ': _?Py\w+: symbol not found' "$work/needs")
}

ktap_begin
ktap_check "the choice of code does not depend on the CPU's vendor" any_vendor
ktap_check "AVX is left alone if the OS does not save it, and AES-NI if it is missing" old_cpus
ktap_check "the library builds and runs with musl" works_with_musl
ktap_check "built with -fcf-protection, it keeps a program's IBT and shadow stacks" keeps_shadow_stacks
ktap_check "the Python extension builds with musl, and needs nothing more than Python" package_with_musl
ktap_end
