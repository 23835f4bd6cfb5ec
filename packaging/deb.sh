#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Builds the Debian packages from a copy of the tree, and leaves them in build/.
# shellcheck source=scripts/lib.sh
. "${0%/*}/../scripts/lib.sh"
cd "$ROOT"

# The first line of Build-Depends has what every package needs.
read -ra packages < <(sed -n '/^Build-Depends:/{s/.*://; s/-compat ([^)]*)//; s/,//gp}' \
	packaging/debian/control)
need build-essential "${packages[@]}"

# optional NAME CHOICE PACKAGE: silver-cpfb-file-NAME is built if CHOICE is y, or if it
# is empty and the PACKAGE that the build needs is installed already.
profiles=()
optional() {
	if [ "$2" = y ]; then
		need "$3"
	elif [ -n "$2" ] || ! dpkg-query -s "$3" 2>/dev/null | grep -q '^Status:.* installed$'; then
		profiles+=("pkg.silver-cpfb.no$1")
	fi
}
optional mpi "${MPI-}" libopenmpi-dev
optional gpu "${OPENCL-}" ocl-icd-opencl-dev

release=$(<VERSION)
stage=build/deb/silver-cpfb-$release
rm -rf build/deb
mkdir -p "$stage"
cp -r ./*.md Kbuild LICENSE Makefile VERSION dkms.conf docs drivers examples glue include \
	packaging scripts tools packaging/debian "$stage"

date=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct 2>/dev/null || stat -c %Y VERSION)}
cat >"$stage/debian/changelog" <<END
silver-cpfb ($release) unstable; urgency=medium

  * Release $release.

 -- $(sed -n 's/^Maintainer: //p' packaging/debian/control)  $(date -Ru -d "@$date")
END

(cd "$stage" && DEB_BUILD_PROFILES=${profiles[*]} dpkg-buildpackage --build=binary --no-sign)
rm -f build/{,optional/}{,lib}silver-cpfb*.deb build/deb/*-dbgsym_*
# These lie apart, so that whoever installs build/*.deb does not get MPI and OpenCL with them.
for package in build/deb/silver-cpfb-file-{mpi,gpu}_*.deb; do
	install -D -m644 -t build/optional "$package"
	rm "$package"
done
mv build/deb/*.deb build
rm -rf build/deb
say "To install: sudo apt install" ./build/{,lib}silver-cpfb*.deb
for package in ./build/optional/*.deb; do
	say "Optional: $package"
done
