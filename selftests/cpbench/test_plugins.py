# SPDX-License-Identifier: GPL-2.0-only
"""--plugin, with the ciphers in toy/."""

import re
import subprocess

import pytest
from harness import ROOT, measure, read, reasons, refused, table_and_run, values

ADAPTERS = f"{ROOT}/tools/cpbench/plugins"
TOY = f"{ROOT}/selftests/cpbench/toy"
ALONE = "--via plugin --sizes 44 --samples 1"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def build(*words, name="toy.so"):
    command = ["cc", "-O1", "-shared", "-fPIC", f"-I{TOY}", f"-I{ADAPTERS}", "-o", name, *words]
    subprocess.run(command, check=True)
    return f"--plugin {name}"


def entry(*flags):
    return build(f"{ADAPTERS}/supercop.c", f"{TOY}/encrypt.c", *flags)


def copier(*flags):
    return build(f"{TOY}/plugin.c", *flags, name="copier.so")


def test_the_guides_command_times_a_supercop_entry_beside_ours_and_libcrypto():
    command = re.search(r"^cc .*supercop.c.*", read(f"{ROOT}/docs/measuring.md"), re.M)[0]
    copy = f"cp {TOY}/api.h {TOY}/encrypt.c ."
    subprocess.run(f"P={ADAPTERS} && {copy} && {command}", shell=True, check=True)
    table, run = table_and_run("--plugin entry.so --sizes 16,44,mix --ad 0,5 --samples 2")
    assert values(run, "via") == {"library", "openssl", "plugin"} and not run["missing"]
    results = [result for result in run["results"] if result["via"] == "plugin"]
    assert len(results) == 3 * 2 * 2
    assert {(r["alg"], r["driver"], r["gcm_driver"]) for r in results} == {
        ("entry", "entry", "openssl-aes-128-gcm")
    }
    assert re.search(r"^entry +decrypt .*\da$", table, re.M), table


def test_a_plugins_gcm_competes_to_be_the_fastest():
    args = f"{copier()} {entry()} --alg silver --alg gcm(aes) --sizes 1k"
    for more in ("", " --rekey"):
        run = measure(args + more, samples=9)
        assert {"copier", "toy", "openssl-aes-128-gcm"} < values(run, "driver")
        assert values(run, "gcm_driver") == {"copier"} and not run["gcm_caveats"]


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("IGNORES_TAG", "accepts a forged message"),
        ("GARBLES", "decryption does not undo encryption"),
        ("KEEPS_STATE", "two different tags"),
        ("WRONG_LENGTH", "returns a wrong length"),
        ("REFUSES", "refuses the request"),
    ],
)
def test_a_wrong_cipher_is_not_timed_and_the_rest_go_on(fault, words):
    run = measure(f"{entry(f'-DFAULT={fault}')} --alg silver --sizes 44", status=1)
    assert words in reasons(run) and values(run, "alg") == {"silver"}


def test_a_crash_is_blamed_on_the_plugin():
    refused(f"{ALONE} {entry('-DFAULT=CRASHES')}", "the plug-in toy crashed")


@pytest.mark.parametrize(
    ("flag", "words"),
    [
        ("-DPLUGIN=.version=2", "is of version 2, and this cpbench takes version 1"),
        ("-DPLUGIN=.ciphers=0", "has a count of 0"),
        ("-DPLUGIN=.init=fail_to_start", "the init function"),
        ("-DCIPHER=.key_size=257", "key_size of 257; it must be from 1 to 256"),
        ("-DCIPHER=.nonce_size=65", "nonce_size of 65"),
        ("-DCIPHER=.tag_size=0", "tag_size of 0"),
        ("-DCIPHER=.state_size=0", "state_size of 0"),
        ("-DCIPHER=.open=0", "lacks seal or open"),
        ("-DCIPHER=.set_key=refuse_key", "its set_key function fails"),
        ('-DCIPHER=.alg="a\\33b"', "a wrong name"),
        ("-Dcpbench_plugin=other", "does not define cpbench_plugin"),
    ],
)
def test_a_wrong_description_is_refused(flag, words):
    refused(f"{ALONE} {copier(flag)}", "copier", words)


def test_a_file_that_cannot_be_loaded_is_refused():
    refused("--plugin absent.so", "absent.so", "No such file")
    refused(f"--plugin {TOY}/encrypt.c", "cannot load the plug-in", "cc -shared")
    refused(build(f"{ADAPTERS}/supercop.c"), "undefined symbol: crypto_aead_")
    refused(f"{copier()} --plugin ./copier.so", "a second cipher named copier")


def test_one_wide_interval_among_many_gets_a_warning():
    run = measure(f"{entry('-DFAULT=STALLS')} --sizes 44 --direction encrypt", samples=7)
    widths = {r["driver"]: (r["cpb_ci"][1] - r["cpb_ci"][0]) / r["cpb"] for r in run["results"]}
    wide = sum(width > 0.25 for width in widths.values())
    (warning,) = (warning for warning in run["warnings"] if "interval" in warning)
    assert widths["toy"] > 0.88 and f"noisy: {wide} of {len(widths)} medians" in warning
    assert max(widths, key=widths.get) in warning
