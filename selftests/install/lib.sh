# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What the tests of make install and of the packages share.

# commit_tree REPOSITORY: makes a bare repository of the working tree, committed or not.
commit_tree() {
	local git=(git --git-dir="$1" --work-tree=. -c user.name=test -c user.email=test@invalid)

	git init -q --bare "$1"
	"${git[@]}" add -A
	"${git[@]}" commit -qm "The tree under test"
}

# guides_are_whole PREFIX: each guide is installed, and so is each file that it links to.
guides_are_whole() {
	local guide link folder links=0

	for guide in README.md CHANGELOG.md docs/*.md; do
		cmp "$guide" "$1/share/doc/silver-cpfb/$guide"
		folder=$(dirname "$1/share/doc/silver-cpfb/$guide")
		while read -r link; do
			[ -e "$folder/$link" ] || { echo "$guide: the link to $link is dead" && false; }
			links=$((links + 1))
		done < <(grep -oP '\]\(\K[^)#:]+(?=[)#])' "$guide")
	done
	[ "$links" -gt 0 ]
}

# disk_scripts_run PREFIX: those that the disk guide calls by name get as far as their usage.
disk_scripts_run() {
	local scripts script

	scripts=$(grep -oE '^ *dm-[a-z]+\.sh' docs/dm-crypt.md | sort -u)
	for script in $scripts; do
		PATH=$1/sbin:$PATH fails "$script" 2>&1 | grep -i usage
	done
}

# tunnel_is_there DESTDIR PREFIX: the unit starts the program where it is installed.
tunnel_is_there() {
	local programs

	programs=$(sed -n 's/^Exec[A-Za-z]*=[-+!]*\([^ ]*\).*/\1/p' \
		"$1$2/lib/systemd/system/silver-cpfb-tunnel@.service" | grep silver-cpfb | sort -u)
	[ "$programs" = "$2/sbin/silver-cpfb-tunnel" ]
	[ -x "$1$programs" ]
	compgen -G "$1$2/share/man/man8/silver-cpfb-tunnel.8*"
}
