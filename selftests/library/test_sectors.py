# SPDX-License-Identifier: GPL-2.0-only
"""The library opens raw sectors of the stored volumes, which dm-crypt wrote."""

import lzma
import subprocess
import tempfile

import pytest
import silver_cpfb
from package import ROOT, fold

# The volume key and the contents, as selftests/dm-crypt/lib.sh gives them.
KEY = b"0123456789abcdefghijklmnopqrstuv"
TEXT = b"".join(b"%0127d\n" % line for line in range(1, 257))
SECTOR = 5
VOLUMES = sorted(ROOT.glob("selftests/dm-crypt/volumes/*.xz"))
assert VOLUMES


def locate(image, sector_size):
    """The offsets of SECTOR's data and of its tag, which its IV follows."""
    with tempfile.NamedTemporaryFile() as file:
        file.write(image[image.index(b"integrt\0") :][:4096])
        file.flush()
        script = f"""method=plain image={file.name} sector_size={sector_size}
            . selftests/dm-crypt/raw.sh; locate {SECTOR}; echo $data_at $tag_at"""
        offsets = subprocess.check_output(["bash", "-c", script], cwd=ROOT)
    return [image.index(b"integrt\0") + int(offset) for offset in offsets.split()]


@pytest.mark.parametrize("path", VOLUMES, ids=lambda path: path.stem)
def test_a_sector_opens(path):
    _, name, bits, size = path.name.split(".")[0].split("-")
    image, key, size = lzma.decompress(path.read_bytes()), KEY[: int(bits) // 8], int(size)
    data_at, tag_at = locate(image, size)
    data, tag, iv = image[data_at:][:size], image[tag_at:][:16], image[tag_at + 16 :][:16]
    ad = (SECTOR * size // 512).to_bytes(8, "little") + iv
    if name == "silver":
        plain = silver_cpfb.Silver(key).decrypt(iv, data + tag, ad)
    else:
        plain = silver_cpfb.AESCPFB(key).decrypt(fold(iv), data + tag, ad)
    assert plain == TEXT[SECTOR * size :][:size]
