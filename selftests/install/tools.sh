#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# make tools and make install-tools, from a clone that was made with core.autocrlf, on a
# machine that lacks libkcapi and Matplotlib.  Every program that installs is a mock.
# shellcheck source=scripts/lib.sh
. scripts/lib.sh
# shellcheck source=selftests/lib/ktap.sh
. selftests/lib/ktap.sh
# shellcheck source=selftests/install/lib.sh
. selftests/install/lib.sh

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
clone=$work/clone

mkdir "$work"/{bin,python}
for program in sudo apt apt-get dpkg-query pip pip3; do
	printf '#!/bin/sh\necho %s >>%q\nexit 1\n' "$program" "$work/called" >"$work/bin/$program"
done
printf '#!/bin/sh\ncase $* in *libkcapi*) exit 1 ;; esac\nexec %q "$@"\n' \
	"$(command -v pkg-config)" >"$work/bin/pkg-config"
chmod +x "$work"/bin/*
printf '%s\n' 'import sys' 'sys.modules["matplotlib"] = None' >"$work/python/sitecustomize.py"

# lacking COMMAND...: runs it on that machine, with its errors in $work/stderr.
lacking() {
	local status=0

	PATH=$work/bin:$PATH PYTHONPATH=$work/python XDG_CACHE_HOME=$work/cache "$@" \
		2>"$work/stderr" || status=$?
	cat "$work/stderr"
	return "$status"
}

# Optimising would only take time.
build() { lacking make -s -j"$JOBS" -C "$clone" CFLAGS=-O0 MPI=n OPENCL=n "$@"; }

same_bytes() {
	commit_tree "$work/repo.git"
	git clone -q -c core.autocrlf=true "$work/repo.git" "$clone"
	git -C "$clone" ls-files -z | xargs -0 -I{} cmp {} "$clone/{}"
}

without_libkcapi() {
	build tools
	grep 'sudo apt install .*libkcapi-dev' "$work/stderr"
	[ -e "$clone/tools/lib/libsilver-cpfb.so" ]
	"$clone/tools/file/silver-cpfb-file" keygen -o "$work/key"
	[ ! -e "$clone/tools/cpbench/cpbench" ]
}

asked_for_by_name() {
	fails build tools TOOLS=cpbench
	grep 'sudo apt install .*libkcapi-dev' "$work/stderr"
}

one_core() { [ "$(find "$clone" -name selftest.c.o | wc -l)" = 1 ]; }

installs() {
	build install-tools DESTDIR="$work/stage" PREFIX=/opt/x
	[ -x "$work/stage/opt/x/bin/silver-cpfb-file" ]
}

report_prints_command() {
	fails lacking "$clone/tools/report/cpbench-report" --version
	grep 'sudo apt install python3-matplotlib' "$work/stderr"
	[ ! -e "$work/cache" ]
}

uninstalls() {
	build uninstall-tools DESTDIR="$work/stage" PREFIX=/opt/x
	find "$work/stage" ! -type d | diff /dev/null -
}

ktap_begin
ktap_check "a clone made with core.autocrlf has the same bytes" same_bytes
ktap_check "without libkcapi, make tools builds the rest and prints the command" without_libkcapi
ktap_check "a tool that TOOLS= names is not left out" asked_for_by_name
ktap_check "the core is compiled once" one_core
ktap_check "make install-tools installs what was built" installs
ktap_check "the guides are installed with no dead link" guides_are_whole "$work/stage/opt/x"
ktap_check "the disk scripts run from the PATH" disk_scripts_run "$work/stage/opt/x"
ktap_check "the tunnel's unit names the installed program" tunnel_is_there "$work/stage" /opt/x
ktap_check "without Matplotlib, cpbench-report prints the command" report_prints_command
ktap_check "make uninstall-tools leaves no file" uninstalls
ktap_check "none of that called sudo, apt or pip" fails cat "$work/called"
ktap_end
