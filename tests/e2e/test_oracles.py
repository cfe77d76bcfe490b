"""Real oracles as they are: sanitizers, validators, wrappers, workers and their messages."""

import json
import os
import re
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from conftest import BUILD, CHECKOUT

import gramlearn
from gramlearn import Answer, Command, Verdict

ACCEPT, REJECT, CRASH = Verdict.ACCEPT, Verdict.REJECT, Verdict.CRASH
WORKERS = CHECKOUT / "examples/workers"
DIGITS = 'LC_ALL=C grep -Ezxq "[0-9]+" "$1" && test $(tr -cd "\\0" <"$1" | wc -c) = 0'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.endswith("SAN_OPTIONS"):
            monkeypatch.delenv(name)
    write_seeds("12", "7")


def write_seeds(*seeds):
    Path("seeds").mkdir(exist_ok=True)
    for number, seed in enumerate(seeds):
        Path(f"seeds/{number}").write_text(seed)


def run(*arguments):
    return subprocess.run([BUILD / "gramlearn", *arguments], capture_output=True, text=True)


def learn(*arguments):
    return run("learn", "--seeds", "seeds", "-o", "g.ebnf", "--stats", "stats.json", *arguments)


def shell(script):
    return ["sh", "-c", script, "sh", "@@"]


def build(compiler, *flags):
    source = CHECKOUT / "tests/programs/buggy.c"
    subprocess.run([compiler, "-w", "-pthread", *flags, source, "-o", "buggy"], check=True)
    return ["./buggy"]


def stored_answers():
    with closing(sqlite3.connect("g.ebnf.db")) as store:
        return set(store.execute("SELECT question, verdict FROM answers"))


# The bug comes last, after the fork server's spot checks.
def assert_finds(oracle, bug):
    answers = gramlearn.ask_with_messages(oracle, ["a,b", "a;"] * 10 + [bug, "c"])
    assert answers[:20] == [Answer(ACCEPT), Answer(REJECT, "bad byte at 1\n")] * 10
    assert [answer.verdict for answer in answers[20:]] == [CRASH, ACCEPT]
    assert "Sanitizer" in answers[20].message or "runtime error" in answers[20].message


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("sanitizer, bug", [("address", "1"), ("undefined", "2")])
def test_a_sanitizer_report_is_a_crash_under_every_driver(compiler, sanitizer, bug):
    program = build(compiler, f"-fsanitize={sanitizer}")
    for driver in ("spawn", "auto"):
        assert_finds(Command(program, driver=driver), bug)
    assert_finds(Command("./buggy || exit 1"), bug)
    harness = build(compiler, f"-fsanitize={sanitizer}", "-DHARNESS", "-shared", "-fPIC")
    assert_finds(Command(harness, driver="harness"), bug)


@pytest.mark.parametrize("sanitizer, bug", [("memory", "3"), ("thread", "4")])
def test_the_other_sanitizers_too(sanitizer, bug):
    # Their runtimes fail at random where the kernel randomises many bits of an address.
    assert_finds(Command(["setarch", "-R", *build("clang", f"-fsanitize={sanitizer}")]), bug)


def test_a_harness_may_use_the_runtime_of_libfuzzer():
    flags = ["-DHARNESS", "-shared", "-fPIC"]
    plain = Command(build("clang", "-fsanitize=fuzzer-no-link", *flags), driver="harness")
    assert gramlearn.ask(plain, ["a", ";"]) == [ACCEPT, REJECT]
    build("clang", "-fsanitize=fuzzer-no-link,address,undefined", *flags)
    assert_finds(plain, "1")
    build("clang", "-fsanitize=thread", *flags)
    assert_finds(plain, "4")
    build("clang", "-fsanitize=memory", *flags)
    with pytest.raises(gramlearn.OracleError, match="MemorySanitizer has no shared runtime"):
        gramlearn.ask(plain, ["a"])


def test_the_users_sanitizer_options_hold(monkeypatch):
    oracle = Command(build("gcc", "-fsanitize=address,undefined"))
    monkeypatch.setenv("UBSAN_OPTIONS", "halt_on_error=0")
    assert gramlearn.ask(oracle, ["a", "2", "1"]) == [ACCEPT, REJECT, CRASH]
    monkeypatch.delenv("UBSAN_OPTIONS")
    monkeypatch.setenv("ASAN_OPTIONS", "abort_on_error=0:exitcode=3")
    assert gramlearn.ask(oracle, ["a", "2", "1"]) == [ACCEPT, CRASH, CRASH]
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=1")
    assert gramlearn.ask(oracle, ["a"]) == [CRASH]


def test_an_overflow_is_kept_as_a_finding():
    write_seeds("a,b", "c", "1")
    result = learn("--max-queries", "50", "--", *build("gcc", "-fsanitize=address"))
    assert result.returncode == 0, result.stderr
    assert "AddressSanitizer" in result.stderr
    assert b"1" in [file.read_bytes() for file in Path("g.ebnf.findings").glob("crash-*")]


def test_a_program_that_goes_missing_stops_the_run_and_spoils_nothing():
    script = f"printf . >>tally; test -e ok || test $(wc -c <tally) -lt 30 || exec gone; {DIGITS}"
    stopped = learn("--", *shell(script))
    assert stopped.returncode == 2
    assert "gone: not found" in stopped.stderr and "--resume" in stopped.stderr
    Path("ok").touch()
    assert learn("--resume", "--", *shell(script)).returncode == 0
    resumed = Path("g.ebnf").read_text()
    assert learn("--", *shell(script)).returncode == 0
    assert Path("g.ebnf").read_text() == resumed


@pytest.mark.parametrize("fault", ["exit 1", "exit 127", "kill -INT $(cat pid); sleep 5"])
def test_a_rerun_that_does_not_finish_loses_no_answer(fault):
    oracle = shell(f"if test -e broken; then {fault}; fi; {DIGITS}")
    assert learn("--", *oracle).returncode == 0
    before, grammar = stored_answers(), Path("g.ebnf").read_text()
    Path("broken").touch()
    rerun = ["learn", "--seeds", "seeds", "-o", "h.ebnf", "--store", "g.ebnf.db", "--", *oracle]
    with_pid = ["sh", "-c", 'echo $$ >pid; exec "$@"', "sh", BUILD / "gramlearn", *rerun]
    assert subprocess.run(with_pid, capture_output=True).returncode in (2, 130)
    assert before <= stored_answers()
    Path("broken").unlink()
    assert learn("--resume", "--", *oracle).returncode == 0
    assert Path("g.ebnf").read_text() == grammar
    assert stored_answers() == before


def test_every_command_judges_by_the_output():
    script = f"case $1 in */n.cfg) {DIGITS} || echo ERROR in $1;; *) exit 1;; esac"
    options = ["--reject-if", "^ERROR", "--input-name", "n.cfg"]
    write_seeds("12", "7", "x")
    learned = learn(*options, "--", *shell(script))
    assert learned.returncode == 0, learned.stderr
    assert '2: "ERROR in n.cfg"' in learned.stderr
    [skipped] = json.loads(Path("stats.json").read_text())["rejected_seeds"]
    assert skipped["message"] == "ERROR in n.cfg\n"
    grammar = gramlearn.Grammar.load("g.ebnf")
    assert grammar.accepts("305") and not grammar.accepts("3x")

    changed = learn("--resume", *options, "--accept-if", "x", "--", *shell(script))
    assert changed.returncode == 2 and "another oracle" in changed.stderr

    Path("seeds/2").unlink()
    Path("wide.ebnf").write_text('s ::= [0-9]+ | "x"+')
    scored = run("score", "wide.ebnf", "--tests", "seeds", *options, "--", *shell(script))
    assert scored.returncode == 0 and '"x"' in scored.stdout
    Path("left.sh").write_text(script)
    Path("right.sh").write_text(script.replace("0-9", "1-9"))
    sides = ["--left", "sh left.sh @@", "--right", "sh right.sh @@", "-o", "found"]
    assert run("diff", "--seeds", "seeds", *sides, *options).returncode == 1


@pytest.mark.parametrize("option", ["--accept-if", "--reject-if"])
def test_a_bad_pattern_is_bad_usage(option):
    Path("g.ebnf").write_text('s ::= "1"')
    for result in (
        run("learn", "--seeds", "seeds", "-o", "h.ebnf", option, "a(", "--", "true"),
        run("score", "g.ebnf", "--tests", "seeds", option, "a(", "--", "true"),
        run("diff", "--seeds", "seeds", "--left", "ls", "--right", "ls", "-o", "d", option, "("),
    ):
        assert result.returncode == 2 and f"{option} '" in result.stderr


def test_python_commands_take_the_same_options():
    oracle = Command("cat @@; echo @@", reject_if="bad", input_name="a.b")
    answers = gramlearn.ask_with_messages(oracle, ["good ", "bad "])
    assert answers == [Answer(ACCEPT), Answer(REJECT, "bad a.b\n")]
    assert gramlearn.ask(Command("cat", accept_if="^ok"), ["ok", "no"]) == [ACCEPT, REJECT]
    with pytest.raises(gramlearn.InputError, match="missing"):
        gramlearn.ask(Command("cat", accept_if="("), [""])


def test_an_exception_is_the_message():
    oracle = gramlearn.rejects_by_raising(int, ValueError)
    assert (oracle("1"), oracle("x")) == (True, False)
    message = "invalid literal for int() with base 10: 'x'"
    assert gramlearn.ask_with_messages(oracle, ["1", "x"])[1] == Answer(REJECT, message)
    for resume in (False, True):
        learned = gramlearn.learn(["1", "x"], oracle, max_queries=20, store="db", resume=resume)
        assert learned.stats.rejected_seed_messages == [message]
    assert learned.stats.executions == 0


def test_repeats_of_short_inputs_are_not_taken_for_other_inputs():
    def plate(text):
        return re.fullmatch("[A-Z]{2}[0-9]{2}[A-Z]{3}", text) is not None

    seeds = ["AB12CDE", "XY99ZZZ"]
    stored = gramlearn.learn(seeds, plate, store="db")
    assert stored.grammar == gramlearn.learn(seeds, plate).grammar


def test_a_slow_oracle_gets_one_note():
    result = learn("-j", "1", "--max-queries", "25", "--", *shell(f"sleep 0.2; {DIGITS}"))
    assert result.stderr.count("The oracle is slow") == 1
    assert "examples/workers" in result.stderr


@pytest.mark.parametrize(
    "command, valid, invalid, said",
    [
        (["/usr/bin/python3", WORKERS / "json_worker.py"], '["%s"]', "[1,\n]", "line 2"),
        (["node", WORKERS / "json_worker.js"], '["%s"]', "[1,\n\\]", "JSON"),
        (["java", WORKERS / "XmlWorker.java"], "<a>%s</a>", "<a>\n</b>", "2:3: "),
    ],
)
def test_the_example_workers(command, valid, invalid, said):
    inputs = [valid % "é", invalid, "", valid % "\udcff", valid % ("x" * 300_000)]
    inputs += [valid % number if number % 3 else invalid for number in range(600)]
    answers = gramlearn.ask_with_messages(Command(command, driver="lines", jobs=1), inputs)
    expected = [True, False, False, False, True] + [number % 3 > 0 for number in range(600)]
    assert [bool(answer) for answer in answers] == expected
    assert said in answers[1].message and answers[5] == answers[1]
