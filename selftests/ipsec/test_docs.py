# SPDX-License-Identifier: GPL-2.0-only
"""What docs/ipsec.md shows is what the other tests run."""

import re

from lab import CIPHERS, ROOT, equal
from wire import associated_data, crypt, documented_vectors


def test_vectors_agree_with_the_reference_ciphers():
    vectors = documented_vectors()
    equal(
        {(vector["aead"], vector["esn"]) for vector in vectors},
        {(alg, esn) for alg in CIPHERS for esn in ("no", "yes")},
    )
    for v in vectors:
        spi, seq = (int.from_bytes(v[name], "big") for name in ("spi", "seq"))
        ad = associated_data(spi, seq, v["esn"] == "yes")
        sealed = crypt("encrypt", v["aead"], v["keymat"], v["iv"], ad, v["plaintext"])
        equal(v["packet"].hex(), (v["spi"] + v["seq"][-4:] + v["iv"] + sealed).hex())


def test_commands_come_from_the_examples():
    examples = " ".join(" ".join(path.read_text().split()) for path in ROOT.glob("examples/ipsec*"))
    # selftests/tunnel runs the commands above this heading.
    recipes = (ROOT / "docs/ipsec.md").read_text().split("## Manual keys")[1]
    blocks = re.findall(r"```sh\n(.*?)```", recipes, re.DOTALL)
    assert blocks
    for block in blocks:
        assert " ".join(block.split()) in examples, block
