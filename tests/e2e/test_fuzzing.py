"""Runs the mutator and the dictionary in the real afl-fuzz and libFuzzer."""

import json
import os
import struct
import subprocess
from pathlib import Path

import pytest

BUILD = Path(os.environ["GRAMLEARN_BUILD"])
TESTS = Path(__file__).parents[1]
JSON_GRAMMAR = TESTS / "data/json.ebnf"
SEED = b'{"padding": [1, 2, 3, "four"], "flag": [null, true], "more": {"a": 1.5}}'

# These let afl-fuzz run on a machine that is shared and not set up for it.
AFL_SETTINGS = "AFL_NO_UI AFL_NO_AFFINITY AFL_SKIP_CPUFREQ AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES"
MUTATOR = {
    "AFL_CUSTOM_MUTATOR_LIBRARY": BUILD / "libgramlearn_afl.so",
    "AFL_CUSTOM_MUTATOR_ONLY": 1,
}


@pytest.fixture(scope="module")
def target(tmp_path_factory):
    program = tmp_path_factory.mktemp("afl") / "target"
    subprocess.run(["afl-clang-fast", TESTS / "programs/afl_target.c", "-o", program], check=True)
    return program


def afl_fuzz(target, folder, *options, seed=SEED, **settings):
    (folder / "seeds").mkdir()
    (folder / "seeds/1").write_bytes(seed)
    settings |= dict.fromkeys(AFL_SETTINGS.split(), 1)
    return subprocess.run(
        ["afl-fuzz", "-i", "seeds", "-o", "out", "-s", "1", "-t", "5000", "-E", "1500", *options]
        + ["--", target, "log"],
        cwd=folder,
        env=os.environ | {name: str(value) for name, value in settings.items()},
        capture_output=True,
        text=True,
        errors="replace",
    )


def inputs_run(folder):
    log, inputs, at = (folder / "log").read_bytes(), [], 0
    while at < len(log):
        (size,) = struct.unpack_from("I", log, at)
        inputs.append(log[at + 4:at + 4 + size])
        at += 4 + size
    return inputs


def test_the_mutator_gives_valid_inputs_and_trims(target, tmp_path):
    result = afl_fuzz(
        target, tmp_path, **MUTATOR, GRAMLEARN_GRAMMAR=JSON_GRAMMAR, GRAMLEARN_MAX_BYTES=100
    )
    assert result.returncode == 0, result.stdout + result.stderr
    inputs = set(inputs_run(tmp_path))
    assert len(inputs) > 300
    for data in inputs:
        assert len(data) <= 100
        json.loads(data.decode())
    queue = sorted((tmp_path / "out/default/queue").glob("id:*"))
    assert queue[0].read_bytes() == b"true"
    assert "gramlearn" in queue[1].name


def test_the_mutator_starts_from_a_seed_outside_the_language(target, tmp_path):
    result = afl_fuzz(target, tmp_path, seed=b"\xff", **MUTATOR, GRAMLEARN_GRAMMAR=JSON_GRAMMAR)
    assert result.returncode == 0, result.stdout + result.stderr
    assert any(b"true" in data for data in inputs_run(tmp_path))


@pytest.mark.parametrize(
    "settings, message",
    [
        ({}, "GRAMLEARN_GRAMMAR is not set"),
        ({"GRAMLEARN_GRAMMAR": "missing.ebnf"}, "missing.ebnf"),
        ({"GRAMLEARN_GRAMMAR": JSON_GRAMMAR, "GRAMLEARN_MAX_BYTES": "4k"}, "GRAMLEARN_MAX_BYTES"),
    ],
)
def test_the_mutator_explains_bad_settings(target, tmp_path, settings, message):
    result = afl_fuzz(target, tmp_path, **MUTATOR, **settings)
    assert result.returncode == 2
    assert message in result.stderr


@pytest.fixture
def dictionary(tmp_path):
    grammar, tokens = tmp_path / "tokens.ebnf", tmp_path / "tokens.dict"
    grammar.write_text(r's ::= ("<\"\\\n\x00\x80\xFFé>" | "' + "x" * 200 + '")*')
    command = [BUILD / "gramlearn", "export", grammar, "--to", "dictionary", "-o", tokens]
    subprocess.run(command, check=True)
    return tokens


def test_afl_uses_the_dictionary(target, dictionary, tmp_path):
    result = afl_fuzz(target, tmp_path, "-x", dictionary)
    assert "Loaded 3 extra tokens" in result.stdout
    assert any(b'<"\\\n\x00\x80\xff\xc3\xa9>' in data for data in inputs_run(tmp_path))


def test_libfuzzer_loads_the_dictionary(dictionary, tmp_path):
    harness = "int LLVMFuzzerTestOneInput(const char* data, long size) { return 0; }"
    build = ["clang", "-fsanitize=fuzzer", "-xc", "-", "-o", tmp_path / "fuzzer"]
    subprocess.run(build, input=harness, text=True, check=True)
    run = [tmp_path / "fuzzer", f"-dict={dictionary}", "-runs=0"]
    assert "Dictionary: 3 entries" in subprocess.run(run, capture_output=True, text=True).stderr
