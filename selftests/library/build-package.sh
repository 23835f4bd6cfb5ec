#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# build-package.sh FOLDER: installs the Python package in FOLDER/site, by way of an sdist
# and a wheel.  The tree that the sdist was made in is gone before the wheel is built.
set -eu
unset MAKEFLAGS MAKELEVEL

out=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
pip=(python3 -m pip -q --disable-pip-version-check)
offline=(--no-index --no-deps --no-build-isolation)

mkdir "$work/tree"
cd "${0%/*}/../.."
cp -r --parents VERSION LICENSE drivers include scripts tools/{common,lib,python} "$work/tree"
cd "$work/tree/tools/python"
python3 -c 'import setuptools.build_meta as b; b.build_sdist("../../..")' >/dev/null
cd "$work"
rm -r tree
"${pip[@]}" wheel "${offline[@]}" ./*.tar.gz
rm -rf "$out/site"
"${pip[@]}" install "${offline[@]}" --root-user-action=ignore --target "$out/site" ./*.whl
