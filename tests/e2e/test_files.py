"""No command destroys a file, skips an input in silence, or writes what cannot be read."""

import json
import random
import signal
import string
from pathlib import Path

import pytest
from conftest import CHECKOUT

import gramlearn
from tests.support.commands import LEARN, LISTS, ORACLE, run, signalled, start_project, stats, write

RELEASED = CHECKOUT / "tests/data/release-0.1.0"
QUICK = ["--max-queries", "3"]
EXACT = ["--algorithm", "angluin"]
DIFF = ["diff", "--seeds", "seeds", "--left", "./check.sh", "--right", "./check.sh"]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    start_project()


def snapshot():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_an_edited_grammar_survives_interrupted_runs(how):
    def interrupted_run():
        Path("started").unlink(missing_ok=True)
        return signalled([*LEARN, "--timeout", 600, "--", "sh", "-c", "touch started; sleep 600"],
                         how, lambda _: Path("started").exists())

    edits = ["# first edit\n" + LISTS, "# second edit\n" + LISTS]
    for number, edited in enumerate(edits, 1):
        write({"g.ebnf": edited})
        assert f"kept as g.ebnf.backup-{number}" in interrupted_run()
        assert "kept as" not in interrupted_run()
    assert [file.read_text() for file in sorted(Path().glob("g.ebnf.backup*"))] == edits


def test_a_finished_run_of_an_exact_learner_keeps_a_loadable_backup_once():
    run("export", "lists.ebnf", "--to", "json", "-o", "old.json")
    write({"t.ebnf": 's ::= "a"'})
    for _ in range(2):
        write({"g.json": Path("old.json").read_bytes()})
        done = run("learn", *EXACT, "--teacher", "t.ebnf", "-o", "g.json")
        assert "kept as g.json.backup-1.json" in done.stderr
    assert len(list(Path().glob("g.json.backup*"))) == 1
    run("parse", "g.json.backup-1.json", "seeds")


@pytest.mark.parametrize("words", [
    ["report", "lists.ebnf", "-o", "lists.ebnf"],
    ["report", "lists.ebnf", "-o", "soft"],
    ["report", "soft", "-o", "hard"],
    ["report", "lists.ebnf", "--stats", "old.stats", "-o", "old.stats"],
    ["export", "lists.ebnf", "--to", "lark", "-o", "hard"],
    ["standard-form", "lists.ebnf", "-o", "seeds/../lists.ebnf"],
    ["standard-form", "lists.ebnf", "--graph", "-o", "soft"],
    ["compare", "lists.ebnf", "000001", "-o", "soft"],
    ["compare", "000001", "lists.ebnf", "-o", "soft"],
    ["generate", "000001", "-o", "."],
    [*DIFF, "-o", "seeds"],
    [*DIFF, "-o", "linked/"],
    [*LEARN, "-o", "seeds/0", *ORACLE],
    [*LEARN, "-o", "linked/1", *ORACLE],
    [*LEARN, "--seeds", "list.json", "-o", "list.json", *ORACLE],
    [*LEARN, "-o", "check.sh", *ORACLE],
    [*LEARN, "--stats", "check.sh", "--", "sh", "check.sh"],
    [*LEARN, "--stats", "check.sh", "--", "sh", "-c", "cat @@|./check.sh"],
    [*LEARN, "--stats", "check.sh", "--", "sh", "wrapper.sh"],
    [*LEARN, "--stats", "words", "--", "./check.sh", "--schema=words"],
    [*LEARN, "--stats", "words", "--words", "words", *ORACLE],
    [*LEARN, "--stats", "words", "--words", "words@1", *ORACLE],
    [*LEARN, "--stats", "tokens/0", "--words", "tokens", *ORACLE],
    [*LEARN, "--from", "lists.ebnf", "-o", "soft", *ORACLE],
    [*LEARN, "--seeds", "empty", "--store", "empty", *ORACLE],
    [*LEARN, "--stats", "dangling", *ORACLE],
    [*LEARN, "--stats", "g.ebnf.db", *ORACLE],
    [*LEARN, "--stats", "g.ebnf.db-wal", *ORACLE],
    [*LEARN, "--stats", "g.ebnf.findings", *ORACLE],
    [*LEARN, *EXACT, "--stats", "seeds/0", *ORACLE],
    [*LEARN, *EXACT, "--nonterminal-command", "A=sh wrapper.sh", "-o", "wrapper.sh", *ORACLE],
    [*LEARN, *EXACT, "--nonterminal-command", "A=true", "--stats", "g.ebnf.db.1", *ORACLE],
    ["learn", *EXACT, "--teacher", "lists.ebnf", "-o", "g.ebnf", "--stats", "soft"],
    ["learn", *EXACT, "--ask", "--alphabet", "a", "-o", "g", "--stats", "g.answers.json"],
], ids=" ".join)
def test_an_output_with_a_second_role_is_refused(words):
    write({"old.stats": '{"queries": 1}', "000001": 's ::= "?"', "list.json": '["a"]', "empty": "",
           "words": "word\n", "tokens/0": "word", "wrapper.sh": "exec ./check.sh\n"})
    for link, target in {"soft": "lists.ebnf", "linked": "seeds", "dangling": "g.ebnf"}.items():
        Path(link).symlink_to(target)
    Path("hard").hardlink_to("lists.ebnf")
    before = snapshot()
    assert "a file of their own" in run(*words, status=2).stderr
    assert snapshot() == before


def test_python_keeps_its_store_off_the_oracle():
    write({"empty.sh": ""})
    with pytest.raises(gramlearn.InputError, match="a file of their own"):
        gramlearn.learn(["a"], gramlearn.Command("sh empty.sh"), store="empty.sh")
    assert Path("empty.sh").read_bytes() == b""


def test_a_device_may_take_several_outputs():
    assert '"ab,c"' in run(*LEARN, *QUICK, "-o", "/dev/stdout", "--stats", "/dev/stdout",
                           *ORACLE).stdout


def test_every_named_and_linked_input_is_used_once():
    write({"more/0": "more", "elsewhere/0": "linked", "single": "single", "list": '["listed"]'})
    for link, target in {"more/sub": "../elsewhere", "more/again": "../elsewhere", "more/self": ".",
                         "more/up": "..", "more/broken": "nowhere", "more/loop": "loop"}.items():
        Path(link).symlink_to(target)
    paths = ["seeds", "more", "single", "list", "seeds/0", "./more"]
    expected = ["ab,c", "x", "more", "linked", "single", "listed"]

    def each(option):
        return [word for path in paths for word in (option, path)]

    messages = run("learn", *each("--seeds"), "-o", "g.ebnf", "--max-queries", 6, *ORACLE).stderr
    assert all(f"Skipped more/{name}: " in messages for name in ("up", "broken", "loop"))
    assert "Reading list as a list of seeds" in messages
    assert sorted(json.loads(run("generate", "g.ebnf", "--json").stdout)) == sorted(expected)
    score = run("score", "lists.ebnf", *each("--tests"), "-n", 2, "--json", *ORACLE)
    assert json.loads(score.stdout)["tests"] == len(expected)
    assert run("parse", "lists.ebnf", "more").stdout.count("accepted") == 2
    with pytest.warns(RuntimeWarning, match="Skipped more/"):
        assert gramlearn.read_inputs(*paths) == [text.encode() for text in expected]


def test_diff_takes_repeated_seeds():
    write({"odd": "zzzz,zzzz"})
    done = run("diff", "--seeds", "odd", "--seeds", "seeds", "--left", "./check.sh", "--right",
               "sh -c '! cmp -s odd @@ && ./check.sh <@@'", "-o", "found", "--samples", 0,
               "--learn-queries", 3, status=1)
    assert '"zzzz,zzzz"' in done.stdout


@pytest.mark.parametrize("output", ["o.json", "o.ebnf"])
def test_full_equivalence_keeps_every_nonterminal(output):
    write({"t.ebnf": 'S ::= A\nA ::= "aa" | "" | "b" A\n'})
    run("learn", *EXACT, "--full-equivalence", "--teacher", "t.ebnf", "-o", output,
        "--stats", "stats.json")
    learned = gramlearn.Grammar.load(output)
    assert learned.rules == ("S", "A") and learned.accepts("bbaa", "A")
    assert not learned.accepts("a", "A")
    run("report", output, "--stats", "stats.json")


def large_seeds(count):
    letters = bytes(string.ascii_lowercase.encode()[byte % 26] for byte in range(256))
    write({f"large/{n:02}": random.Random(n).randbytes(900_000).translate(letters)
           for n in range(count)})
    return ["learn", "--seeds", "large", "-o", "g.ebnf", "--stats", "stats.json", "--max-queries",
            30, "--", "sh", "-c", 'test "$(tr -d a-z | wc -c)" = 0']


def test_a_grammar_of_large_seeds_can_be_read():
    run(*large_seeds(20))
    run("parse", "g.ebnf", "large/00", "large/19")


def test_seeds_beyond_the_size_of_a_grammar_file_are_counted():
    assert "the grammar lacks 6 of the seeds" in run(*large_seeds(40)).stderr
    assert gramlearn.Grammar.load("g.ebnf").rules == ("start",)


def test_a_grammar_that_could_not_be_read_back_is_not_written():
    write({"raw.ebnf": 's ::= "' + r"\xff" * 1_200_000 + '"', "out.json": "old"})
    done = run("export", "raw.ebnf", "--to", "json", "-o", "out.json", status=2)
    assert "could not be read back" in done.stderr
    with pytest.raises(gramlearn.InputError, match="could not be read back"):
        gramlearn.Grammar.load("raw.ebnf").save("out.json")
    assert Path("out.json").read_text() == "old"


@pytest.mark.parametrize("output", ["g.ebnf", "g.json"])
def test_statistics_go_only_with_their_grammar(output):
    run(*LEARN, "-o", output, "--stats", "stats.json", *ORACLE)
    run("export", output, "--to", "json", "-o", "plain.json")
    write({"commented.ebnf": "# a remark\n" + run("export", output, "--to", "ebnf").stdout})
    for same in (output, "plain.json", "commented.ebnf"):
        assert run("report", same, "--stats", "stats.json").stderr == ""
    write({"other.ebnf": "".join(f'r{n} ::= "?"\n' for n in range(stats()["rules"]))})
    assert "another grammar" in run("report", "other.ebnf", "--stats", "stats.json",
                                    status=2).stderr


def test_python_refuses_the_statistics_of_another_grammar():
    learned = gramlearn.learn(["ab,c"], gramlearn.Grammar(LISTS).accepts)
    learned.grammar.save("g.json")
    assert "Precision" in gramlearn.Grammar.load("g.json").report(stats=learned.stats)
    with pytest.raises(gramlearn.InputError, match="another grammar"):
        gramlearn.Grammar('s ::= "?"').report(stats=learned.stats)


@pytest.mark.parametrize("name, language, shown", [
    ("lists.ebnf", 's ::= i ("," i)*\ni ::= [a-z]+ | "(" s ")" | \'"\' ~["]* \'"\'', "CRASH"),
    ("lists.json", 's ::= i ("," i)*\ni ::= [a-z]+ | "(" s ")" | \'"\' ~["]* \'"\'', "88 fresh"),
    ("exact.ebnf", 's ::= s [+*] s | "(" s ")" | "a"', ">85<"),
])
def test_the_files_of_the_first_release_open_whole(name, language, shown):
    write({"language.ebnf": language})
    run("compare", RELEASED / name, "language.ebnf", "--max-length", 8, "--samples", 20)
    old_stats = ["--stats", RELEASED / f"{name}.stats"]
    assert shown in run("report", RELEASED / name, *old_stats).stdout
    assert "number of rules was" in run("report", "lists.ebnf", *old_stats, status=2).stderr
