"""Runs `learn --algorithm`, `compare` and `standard-form` as a user would."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

PROGRAM = Path(os.environ["GRAMLEARN_BUILD"]) / "gramlearn"
TEACHERS = Path(__file__).parents[2] / "examples" / "teachers"
ARITHMETIC = TEACHERS / "arithmetic.ebnf"
DYCK = 's ::= "" | "(" s ")" s\n'


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*words, status=0, typed=""):
    done = subprocess.run([PROGRAM, *words], input=typed, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    return name


def learn(algorithm, *words, **how):
    outputs = ["-o", "g.ebnf", "--stats", "s.json"]
    return run("learn", "--algorithm", algorithm, *outputs, *words, **how)


def stats():
    return json.loads(Path("s.json").read_text())


@pytest.mark.parametrize("algorithm", ["angluin", "yokomori"])
def test_learns_from_a_grammar_and_says_what_was_checked(algorithm):
    done = learn(algorithm, "--teacher", ARITHMETIC, "--trace")
    assert "after checking every string of up to 16 characters" in done.stderr
    kinds = [line.split()[0] for line in done.stderr.splitlines()]
    assert kinds.count("member?") == stats()["queries"]
    assert kinds.count("equivalent?") == stats()["equivalence_queries"]
    assert done.stderr.count("positive counterexample ") >= stats()["positive_counterexamples"] > 0
    assert {"add", "refute"} <= set(kinds)
    assert run("compare", "g.ebnf", ARITHMETIC).stdout.startswith("no difference found\nchecked:")


def test_learns_tokens():
    target = write("t.ebnf", 's ::= "if" "x" "then" s "end" | "x"\n')
    learn("angluin", "--teacher", target, "--tokens")
    assert '"if" "x" "then" s "end"' in Path("g.ebnf").read_text()


def test_stops_outside_the_class_and_says_why():
    target = write("t.ebnf", 's ::= "a" | "b" | "a" s "a" | "b" s "b"\n')
    outside = ["--teacher", target, "--no-letter-helpers", "--max-positive-steps", "4"]
    assert "outside that class" in learn("yokomori", *outside).stderr
    assert stats()["stop"] == "query_budget"
    assert "by Angluin's" in learn("yokomori", *outside, "--dovetail", "one-nonterminal:1").stderr


def test_an_interrupt_writes_the_last_hypothesis():
    words = ["learn", "--algorithm", "angluin", "-k", "1", "--trace", "-o", "g.ebnf"]
    with subprocess.Popen(
        [PROGRAM, *words, "--teacher", write("t.ebnf", DYCK)], stderr=subprocess.PIPE, text=True
    ) as process:
        next(line for line in process.stderr if "query 3," in line)
        process.send_signal(signal.SIGINT)
        assert "it was interrupted" in process.stderr.read()
    assert process.returncode == 130
    run("parse", "g.ebnf", write("input", "()"))


def test_learns_from_a_real_program_and_resumes():
    write("seeds/1", "ab,b")
    grep = ["grep", "-qxE"]
    words = ["--seeds", "seeds", "--epsilon", "0.05", "--nonterminal-context", "tail=b@@"]
    words += ["--nonterminal-command", "item=grep -qxE 'a*b'"]
    assert "confidence 0.99" in learn("angluin", *words, "--", *grep, "a*b(,a*b)*").stderr
    run("compare", "g.ebnf", write("t.ebnf", 's ::= "a"* "b" ("," "a"* "b")*\n'))
    first = stats()
    learn("angluin", *words, "--resume", "--", *grep, "a*b(,a*b)*")
    assert stats()["queries"] == first["queries"]
    assert stats()["executions"] < first["queries"] / 10


def test_a_person_stops_and_resumes():
    words = ["--ask", "--alphabet", "go stop", "--tokens"]
    assert 'Is "" in start?' in learn("angluin", *words, typed="n\nn\ngo\ny\n", status=130).stderr
    assert "resume" in learn("angluin", *words, status=2).stderr
    assert 'Is ""' not in learn("angluin", *words, "--resume", typed="y\n").stderr
    assert Path("g.ebnf").read_text() == 'start ::= "go"\n'


@pytest.mark.parametrize(
    "words, cause",
    [
        (["--teacher", ARITHMETIC], "add --algorithm"),
        (["--algorithm", "angluin"], "needs one teacher"),
        (["--algorithm", "angluin", "--ask"], "--alphabet"),
        (["--algorithm", "angluin", "--teacher", "missing.ebnf"], "missing.ebnf"),
        (["--algorithm", "angluin", "--teacher", "g.ebnf"], "teacher's file"),
        (["--algorithm", "yokomori", "--teacher", ARITHMETIC, "-k", "2"], "only with"),
        (["--algorithm", "angluin", "--teacher", ARITHMETIC, "--dovetail", "angluin:"], "learner"),
        (["--algorithm", "angluin", "--seeds", "seeds", "--", "false"], "rejects every seed"),
    ],
)
def test_bad_usage_keeps_the_output(words, cause):
    write("g.ebnf", DYCK)
    write("seeds/1", "a")
    assert cause in run("learn", "-o", "g.ebnf", *words, status=2).stderr
    assert Path("g.ebnf").read_text() == DYCK


def test_compare_prints_a_shortest_witness():
    nested = write("nested.ebnf", 's ::= "" | "(" s ")"\n')
    done = run("compare", nested, write("dyck.ebnf", DYCK), "-o", "witness", status=1)
    assert done.stdout.splitlines() == [
        'different: "()()"',
        "  in dyck.ebnf",
        "  not in nested.ebnf",
        "its length is 4, and no shorter string differs",
    ]
    assert Path("witness").read_text() == "()()"


def test_standard_form_keeps_the_language():
    run("standard-form", ARITHMETIC, "-o", "standard.ebnf")
    run("compare", "standard.ebnf", ARITHMETIC)


def test_graphviz_reads_the_graph_with_its_labels_intact():
    def edges(grammar):
        graph = run("standard-form", grammar, "--graph").stdout
        drawn = subprocess.run(["dot", "-Tjson"], input=graph, capture_output=True, text=True)
        assert drawn.stderr == ""
        return [edge["_ldraw_"][-1]["text"] for edge in json.loads(drawn.stdout)["edges"]]

    assert len(edges(TEACHERS / "yokomori.ebnf")) == 11
    assert sorted(edges(write("t.ebnf", r"""s ::= '"' | "\\" | "&" """))) == [
        '"&"',
        r'"\\"',
        "'\"'",
    ]
