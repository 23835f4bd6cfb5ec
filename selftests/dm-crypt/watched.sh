#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A thread that watches an O_DIRECT buffer never sees the plaintext of a damaged sector.

# shellcheck source=selftests/dm-crypt/lib.sh
. selftests/dm-crypt/lib.sh
# shellcheck source=selftests/dm-crypt/raw.sh
. selftests/dm-crypt/raw.sh

reads=300

watch() { build/selftests/dm-crypt/watch "$mapped" "$reads" 'a secret'; }

# never_shown DRIVER: only the tag is damaged, so the sector still decrypts to its text.
never_shown() {
	local failed sightings

	use plain-any-128-4096
	cipher=$1
	create 65536
	printf 'a secret%.0s' {1..512} | dd of="$mapped" bs=4096 oflag=direct iflag=fullblock status=none
	read -r failed sightings < <(watch)
	((failed == 0 && sightings > 0))

	close
	locate 0
	flip "$tag_at"
	open
	read -r failed sightings < <(watch)
	echo "$failed reads failed, and the text was seen in $sightings"
	((failed == reads && sightings == 0))
}

ktap_begin
for driver in silver cpfb cpfb-mb cpfb-generic; do
	ktap_check "$driver shows no unverified plaintext" never_shown "$driver"
done
ktap_end
