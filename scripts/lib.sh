# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What the build and test scripts share: paths, messages and the cache.

set -eu -o pipefail
shopt -s inherit_errexit nullglob

ROOT=$(realpath "${BASH_SOURCE[0]%/*}/..")
CACHE=$(realpath -m "${XDG_CACHE_HOME:-$HOME/.cache}/silver-cpfb")
JOBS=${JOBS:-$(nproc)}
PATH=$PATH:/usr/sbin:/sbin

# The options and variables of the make that called us are not for the ones that we call.
unset MAKEFLAGS MAKELEVEL MAKEOVERRIDES MFLAGS

say() { echo "$*" >&2; }

die() {
	say "error: $*"
	exit 1
}

# The same check as in paths.mk, which gives the reason.
check_path() {
	[[ $1 != *[][[:space:]\!\"\#\$%\&\'\(\)*,:\;\<=\>?\\^\`\{\|\}]* ]] ||
		die "the path '$1' has a space or another character that the build cannot handle: $2"
}

check_path "$ROOT" "move the checkout"

need() { "$ROOT/scripts/need" "$@"; }

# need_tools TOOL...: builds these folders of tools/, after installing the packages that they need.
need_tools() {
	make -s -C "$ROOT" deps TOOLS="$*"
	make -s -j"$JOBS" -C "$ROOT" tools TOOLS="$*"
}

# split_args: sets the array `args` to the words of $ARGS.  Quotes and backslashes group them,
# and a leading ~/ is the home folder.  No other character is special, so gcm(aes) is a word.
split_args() {
	mapfile -d '' args < <(xargs -r printf '%s\0' <<<"${ARGS:-}" 2>/dev/null)
	wait $! || die "ARGS has a quote that is not closed: ${ARGS:-}"
	args=("${args[@]/#\~\//"$HOME"/}")
}

# try COMMAND...: sets `status` to how COMMAND ended.  Unlike `COMMAND || ...`, this
# leaves `set -e` in force inside a function.
try() {
	set +e
	(set -e; "$@")
	status=$?
	set -e
}

# digest FILE...: a short hash of the files; - is standard input.
digest() { cat "$@" | sha256sum | cut -c1-12; }

# lock FILE: holds FILE's lock until the calling shell or subshell ends.
lock() {
	local fd

	mkdir -p "${1%/*}"
	exec {fd}>>"$1"
	if ! flock -w 5 "$fd"; then
		say "Waiting for another process to release $1"
		flock "$fd"
	fi
}

# progress TITLE LOG: keeps one line of the terminal up to date, until it is killed.
progress() {
	local start=$SECONDS last width

	width=$(stty size <&2 | cut -d' ' -f2)
	while kill -0 $$ 2>/dev/null && sleep 1; do
		last=$(tail -n 1 "$2" | tr -s '[:cntrl:] ' ' ')
		# That is the moment when sudo's prompt is on the line.
		[[ $last == "sudo needs"* ]] ||
			printf '\r%.*s\e[K' $((width > 1 ? width - 1 : 79)) \
				"$1: $((SECONDS - start)) s: ${last# }" >&2
	done
}

# logged TITLE LOG COMMAND...: sends COMMAND's output to LOG, and shows one line in its
# place.  If COMMAND fails, the end of the log is shown too.  Calls within it share the log.
logged() {
	local title=$1 log=$2 ticker='' status

	shift 2
	if [ -n "${SC_LOGGED:-}" ]; then
		say "$title"
		"$@" >&2
		return
	fi
	mkdir -p "${log%/*}"
	: >"$log"
	if [ -t 2 ]; then
		progress "$title" "$log" >/dev/null &
		ticker=$!
	else
		say "$title; the log is $log"
	fi
	SC_LOGGED=yes try "$@" >>"$log" 2>&1
	if [ -n "$ticker" ]; then
		kill "$ticker" 2>/dev/null || true
		printf '\r%s; the log is %s\e[K\n' "$title" "$log" >&2
	fi
	[ "$status" -eq 0 ] || tail -n 25 "$log" >&2
	return "$status"
}

# cached [-t TITLE] NAME COMMAND...: prints the path of a cache entry.  If the entry is not
# complete, COMMAND first fills it, with the entry as its working folder.  Entries
# hold absolute paths, so they are made in place and count only once marked.
# With SC_CACHED_ONLY set, an entry that is not complete is a failure.
cached() (
	local title='' entry

	[ "$1" != -t ] || { title=$2 && shift 2; }
	title=${title:-Preparing $1, once}
	entry=$CACHE/$1
	shift
	check_path "$CACHE" "set XDG_CACHE_HOME to another folder"
	if [ ! -e "$entry/.complete" ]; then
		[ -z "${SC_CACHED_ONLY:-}" ] || exit 1
		lock "$entry.lock"
		if [ ! -e "$entry/.complete" ]; then
			mkdir -p "$entry"
			cd "$entry" || exit
			logged "$title" "$entry.log" "$@"
			touch "$entry/.complete"
		fi
	fi
	echo "$entry"
)
