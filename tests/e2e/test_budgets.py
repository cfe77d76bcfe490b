"""Every command ends at --max-seconds and at a signal, in the midst of work that would not."""

import json
import os
import signal
import threading
from pathlib import Path

import pytest

import gramlearn
from tests.support.commands import run, signalled, start_project, stats, write

# Parsing LONG with this grammar takes some 10^13 steps.
AMBIGUOUS = 's ::= s s | "a"\n'
LONG = "a" * 50_000
ONLY_A = 'test "$(tr -d a | wc -c)" = 0'
ORACLE = ["--", "sh", "-c", ONLY_A]
OUTPUTS = ["-o", "g.ebnf", "--stats", "stats.json"]
ENDLESS = ["--samples", 1_000_000, "--sample-seconds", 0, "--sample-length", 10_000]

# The words, and the status at the time budget.
SLOW_COMMANDS = {
    "parse": (["parse", "s.ebnf", "long"], 2),
    "generate": (["generate", "lists.ebnf", "-n", 10**12, "-o", "corpus"], 0),
    "near misses": (["generate", "all.ebnf", "--invalid", "--max-bytes", 5000], 0),
    "score": (["score", "s.ebnf", "--tests", "long", "-n", 2, *ORACLE], 2),
    "sample": (["score", "s.ebnf", "--tests", "long", "-n", 10**9, *ORACLE], 2),
    "compare": (["compare", "s.ebnf", "s.ebnf", *ENDLESS], 0),
    "learn": (["learn", "--seeds", "long", "--from", "s.ebnf", *OUTPUTS, *ORACLE], 0),
    "closing": (["learn", "--seeds", "long", "--from", "s.ebnf", "--max-queries", 1, *OUTPUTS,
                 *ORACLE], 0),
    "teacher": (["learn", "--algorithm", "angluin", "--teacher", "s.ebnf", "--samples", 1_000_000,
                 *OUTPUTS], 0),
    "diff": (["diff", "--seeds", "seeds", "--left", "./check.sh", "--right", "./check.sh",
              "--learn-queries", 300, "--samples", 10**9, "-o", "found"], 0),
}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    start_project()
    write({"s.ebnf": AMBIGUOUS, "long": LONG, "all.ebnf": "s ::= s s s s | s s | ~[] | ''"})


def has_worked_a_second(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return int(fields[11]) + int(fields[12]) >= os.sysconf("SC_CLK_TCK")


@pytest.mark.parametrize("name", SLOW_COMMANDS)
def test_the_time_budget_ends_a_command_which_says_so(name):
    (command, *rest), status = SLOW_COMMANDS[name]
    done = run(command, "--max-seconds", 1, *rest, status=status)
    assert "budget" in done.stderr or "the time limit cut" in done.stdout
    if command == "learn":
        assert stats()["stop"] == "time_budget"


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("name", SLOW_COMMANDS)
def test_a_signal_ends_a_command(name, how):
    words, _ = SLOW_COMMANDS[name]
    signalled(words, how, has_worked_a_second)
    assert not list(Path().rglob(".gramlearn-*"))
    if words[0] == "learn":
        assert stats()["stop"] == "interrupted"
    if name in ("learn", "closing"):
        assert LONG in Path("g.ebnf").read_text()


@pytest.mark.parametrize("words", [["export", "--to", "lark"], ["report"], ["standard-form"],
                                   ["generate"], ["parse", "long"], ["compare", "s.ebnf"]])
def test_the_time_budget_holds_while_a_command_waits_for_its_grammar(words):
    os.mkfifo("pipe")
    assert "budget" in run(words[0], "pipe", *words[1:], "--max-seconds", 0.1, status=2).stderr


def slow_calls():
    grammar = gramlearn.Grammar(AMBIGUOUS)

    def only_a(text):
        return set(text) == {"a"}

    return {
        "accepts": lambda **limit: grammar.accepts(LONG, **limit),
        "parse": lambda **limit: grammar.parse(LONG.encode(), **limit),
        "score": lambda **limit: gramlearn.score(grammar, [LONG], only_a, samples=2, **limit),
        "generate": lambda **limit: gramlearn.Grammar.load("all.ebnf").generate(
            1, invalid=True, max_bytes=5000, **limit),
        "learn": lambda **limit: gramlearn.learn([LONG], only_a, start_from=grammar, **limit),
    }


@pytest.mark.parametrize("name", slow_calls())
def test_ctrl_c_ends_a_python_call(name):
    # A timer signal, since no other thread runs during a parse.
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.3)
            slow_calls()[name]()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def test_python_calls_heed_max_seconds():
    calls = slow_calls()
    for name in ("accepts", "parse", "score"):
        with pytest.raises(TimeoutError):
            calls[name](max_seconds=0.2)
    assert calls["generate"](max_seconds=0.2) == []
    assert calls["learn"](max_seconds=0.2).stats.stop == "time_budget"
    grammar = gramlearn.Grammar(AMBIGUOUS)
    found = gramlearn.compare(grammar, grammar, samples=1_000_000, max_seconds=0)
    assert "time limit" in found.checked and grammar.accepts("aaa")


@pytest.mark.parametrize("call", [lambda grammar, **limit: grammar.export("antlr4", **limit),
                                  lambda grammar, **limit: grammar.report(**limit)])
def test_python_need_not_wait_for_an_export_or_a_report(call):
    rules = 30_000
    grammar = gramlearn.Grammar("".join(f'r{n} ::= "{n}" r{(n + 1) % rules}? | [a-z]+\n'
                                        for n in range(rules)))
    with pytest.raises(TimeoutError):
        call(grammar, max_seconds=0)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.01, os.kill, (os.getpid(), signal.SIGINT)).start()
        call(grammar)


def doubling(last, start="A1 A1"):
    """G2 of Angluin 1987, section 2.2, whose smallest derivation has 2^31 nodes."""
    rules = [f"S ::= {start}", *(f"A{n} ::= A{n + 1} A{n + 1}" for n in range(1, 30))]
    return "\n".join([*rules, f"A30 ::= {last}\n"])


@pytest.mark.parametrize("scope", [[], ["--full-equivalence"]])
def test_angluins_g2_is_learned(scope):
    write({"g2.ebnf": doubling('""'), "empty.ebnf": 's ::= ""'})
    run("learn", "--algorithm", "angluin", "--teacher", "g2.ebnf", *scope, *OUTPUTS)
    assert stats()["stop"] == "finished"
    run("compare", "g.ebnf", "empty.ebnf")


@pytest.mark.parametrize("text, equal", [
    (doubling('""'), 's ::= ""'),
    (doubling('""', '"a" A1 S "b" | A1'), 's ::= "a" s "b" | ""'),
    (doubling('"" | "a"'), 's ::= "a"*'),
], ids=["empty", "nested", "optional"])
def test_vast_empty_derivations_are_not_unfolded(text, equal):
    write({"g2.ebnf": text, "equal.ebnf": equal, "empty": ""})
    run("compare", "g2.ebnf", "equal.ebnf", "--samples", 10, "--samples-per-alternative", 1,
        "--sample-length", 10)
    inputs = json.loads(run("generate", "g2.ebnf", "--cover", "--max-bytes", 20, "--json").stdout)
    assert inputs and all(map(gramlearn.Grammar(equal).accepts, inputs))
    score = gramlearn.score(gramlearn.Grammar(text), [""], gramlearn.Grammar(equal).accepts,
                            samples=10)
    assert score.f1 == 1
