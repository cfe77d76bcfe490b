"""parse, generate and score, as a user runs them."""

import json
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

GRAMLEARN = Path(os.environ["GRAMLEARN_BUILD"]) / "gramlearn"
CHECKOUT = Path(__file__).parents[2]
JSON_GRAMMAR = CHECKOUT / "tests/data/json.ebnf"
EXAMPLES = CHECKOUT / "examples/json"
PYTHON_JSON = [sys.executable, "-IS", "-c", "import json; json.load(open(0, encoding='utf-8'))"]


def run(*arguments, stdin="", **options):
    command = [GRAMLEARN, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, **options)


def test_parse_gives_a_verdict_for_each_file(tmp_path):
    bad = tmp_path / "bad ü.json"
    bad.write_bytes(b'{"a":\r\n [1, tru]}')
    assert run("parse", JSON_GRAMMAR, EXAMPLES).returncode == 0
    result = run("parse", JSON_GRAMMAR, bad, "-", stdin="[]")
    assert result.returncode == 1
    assert result.stdout == f"{bad}: rejected\n-: accepted\n"
    assert f'{bad}:2:9: unexpected "]"; expected "e"' in result.stderr


def test_parse_takes_any_file_name(tmp_path):
    for name in ("[a,b]", "-q"):
        (tmp_path / name).write_text("1")
    result = run("parse", JSON_GRAMMAR, "[a,b]", "./-q", cwd=tmp_path)
    assert result.stdout == "[a,b]: accepted\n./-q: accepted\n"
    assert run("parse", JSON_GRAMMAR, "--", "-q", cwd=tmp_path).stdout == "-q: accepted\n"


def test_a_json_derivation_spells_the_input():
    def spelled(node):
        return node["text"] if "text" in node else "".join(map(spelled, node["children"]))

    text = '{"é😀": [1.5, "\\n"]}\n'
    answer = json.loads(run("parse", JSON_GRAMMAR, "-", "--json", stdin=text).stdout)
    assert spelled(answer["derivation"]) == text
    assert answer["derivation"]["end"] == len(text.encode())
    answer = json.loads(run("parse", JSON_GRAMMAR, "-", "--json", stdin="[1\n2").stdout)
    assert (answer["accepted"], answer["line"], answer["column"]) == (False, 2, 1)


def test_parse_starts_at_any_rule():
    result = run("parse", JSON_GRAMMAR, "-", "--tree", "--start", "escape", stdin="\\n")
    assert result.stdout == '-: accepted\nescape "\\\\n"\n'


def test_generated_files_are_valid_for_a_real_parser(tmp_path):
    folder = tmp_path / "new" / "corpus"
    result = run("generate", JSON_GRAMMAR, "-n", 200, "--max-bytes", 60, "-o", folder)
    inputs = [file.read_bytes() for file in sorted(folder.iterdir())]
    assert len(set(inputs)) == 200 and max(map(len, inputs)) <= 60
    for text in inputs:
        json.loads(text.decode())
    _, _, _, covered, _, alternatives, _ = result.stderr.split()
    assert covered == alternatives
    listed = run("generate", JSON_GRAMMAR, "-n", 200, "--max-bytes", 60, "--json").stdout
    assert [text.encode() for text in json.loads(listed)] == inputs


def test_near_misses_are_invalid_for_a_real_parser():
    misses = json.loads(run("generate", JSON_GRAMMAR, "-n", 200, "--invalid", "--json").stdout)
    assert len(misses) == 200
    for text in misses:
        with pytest.raises(ValueError):
            json.loads(text)


def test_score_finds_both_kinds_of_mistake(tmp_path):
    grammar = tmp_path / "wrong.ebnf"
    grammar.write_text('s ::= "[" ("1" ","?)? "]"')
    tests = tmp_path / "tests.json"
    tests.write_text('["[1]", "[2]"]')
    arguments = ["score", grammar, "--tests", tests, "-n", 12]
    answer = json.loads(run(*arguments, "--json", "--", *PYTHON_JSON).stdout)
    assert answer["recall"] == 0.5 and 0 < answer["precision"] < 1
    assert answer["generated_but_invalid"] == {"count": 1, "shortest": ["[1,]"]}
    assert 'valid but not parsed: 1\n  "[2]"\n' in run(*arguments, "--", *PYTHON_JSON).stdout


def test_a_grammar_saved_on_windows_works_at_an_odd_path(tmp_path):
    grammar = tmp_path / "Größe 数.EBNF"
    grammar.write_text(JSON_GRAMMAR.read_text().rstrip(), encoding="utf-8-sig", newline="\r\n")
    assert run("generate", grammar).stdout == run("generate", JSON_GRAMMAR).stdout != ""


@pytest.mark.parametrize(
    "arguments, message",
    [
        ([], "no command given"),
        (["prase"], '"prase" is not a command'),
        (["parse", JSON_GRAMMAR], "FILE is required"),
        (["parse", "missing.ebnf", "-"], "missing.ebnf: cannot read: No such file"),
        (["parse", JSON_GRAMMAR, "missing"], "missing: cannot read: No such file"),
        (["parse", JSON_GRAMMAR, "-", "--start", "nope"], 'there is no rule "nope"'),
        (["generate", JSON_GRAMMAR, "-n", "-1"], "expected a whole number from 0"),
        (["generate", JSON_GRAMMAR, "--max-bytes", 0], "raise the bound"),
        (["generate", JSON_GRAMMAR, "-o", JSON_GRAMMAR], "cannot create the folder"),
        (["score", JSON_GRAMMAR, "--tests", EXAMPLES], "no oracle given"),
        (["score", JSON_GRAMMAR, "--tests", EXAMPLES, "--", "./missing"], "./missing"),
    ],
)
def test_bad_usage_gets_status_2_and_a_cause(arguments, message):
    result = run(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


def test_oversized_input_is_refused_under_a_memory_cap(tmp_path):
    def cap_memory():
        resource.setrlimit(resource.RLIMIT_AS, (256 << 20, 256 << 20))

    huge, deep = tmp_path / "huge", tmp_path / "deep"
    with huge.open("wb") as file:
        file.truncate(1 << 33)
    deep.write_text("s ::= " + "(" * 10_000_000)
    for grammar, text in [(huge, "-"), ("/dev/zero", "-"), (deep, "-"), (JSON_GRAMMAR, huge)]:
        result = run("parse", grammar, text, preexec_fn=cap_memory)
        assert result.returncode == 2 and "the limit of" in result.stderr


def test_a_full_disk_is_an_error():
    with open("/dev/full", "w") as full:
        command = [GRAMLEARN, "generate", JSON_GRAMMAR]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 2 and "cannot write to standard output" in result.stderr


def test_an_interrupt_gives_status_130():
    command = [GRAMLEARN, "generate", JSON_GRAMMAR, "-n", "100000000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.read(1)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
