"""A failure is never shown as a success."""

import json
import sys
import zlib

import pytest

import gramlearn
from tests.support.commands import LEARN, LISTS, ORACLE, run, start_project, stats, write

STATS = ["--stats", "stats.json"]
XML = {"xml/0": '<a><b x="1">hi</b><c/></a>',
       "xml/1": '<?xml version="1.0"?>\n<doc><!-- c --><p>one &amp; two</p></doc>\n'}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    start_project()


def sealed(data):
    return data + zlib.crc32(data).to_bytes(4, "big")


def test_seeds_never_count_as_samples():
    only_seeds = ["--", "sh", "-c", "cmp -s @@ seeds/0 || cmp -s @@ seeds/1"]
    messages = run(*LEARN, *STATS, *only_seeds).stderr
    assert "nothing was generalised" in messages and "more than syntax" in messages
    assert "%" not in messages
    assert (stats()["precision"], stats()["precision_samples"]) == (None, 0)
    assert "nothing was generalised" in run("report", "g.ebnf", *STATS).stdout


def test_binary_seeds_with_checksums_are_named_as_the_cause():
    seeds = [sealed(b"\x89BIN\0\0\0" + bytes([n, 200 + n])) for n in range(3)]
    with pytest.warns(RuntimeWarning, match="nothing was generalised.*binary"):
        learned = gramlearn.learn(seeds, lambda data: len(data) > 8 and sealed(data[:-4]) == data)
    assert learned.stats.precision is None and all(map(learned.grammar.accepts, seeds))


def test_a_run_that_stopped_before_any_rule_says_so():
    messages = run(*LEARN, "--max-queries", 3, *ORACLE).stderr
    assert "nothing was generalised" in messages and "stopped too early" in messages


def test_a_good_run_has_no_warning_and_a_word_on_recall():
    messages = run(*LEARN, *STATS, *ORACLE).stderr
    assert "Warning" not in messages and stats()["warnings"] == []
    assert stats()["precision"] == 1 and stats()["precision_samples"] > 0
    assert ("Recall: unknown" if stats()["recall"] is None else "Recall: about") in messages
    ours = gramlearn.learn(["ab,c", "x"], gramlearn.Grammar(LISTS).accepts).stats
    assert (ours.recall, ours.recall_seeds) == (stats()["recall"], stats()["recall_seeds"])


@pytest.mark.parametrize("flags", [[], ["--recover"]])
def test_an_oracle_that_recovers_from_errors_is_noticed(flags):
    write({**XML, "xml.ebnf": 's ::= "<a/>"'})
    oracle = ["--", "xmllint", "--noout", "--nonet", *flags, "@@"]
    for words in (["learn", "--seeds", "xml", "-o", "g.ebnf", "--max-queries", 60],
                  ["score", "xml.ebnf", "--tests", "xml", "-n", 4]):
        assert ("accepts nearly anything" in run(*words, *oracle).stderr) == bool(flags)


def test_python_warns_of_an_oracle_that_checks_only_a_header():
    with pytest.warns(RuntimeWarning, match="accepts nearly anything"):
        gramlearn.learn(["%!one, two"], lambda text: text.startswith("%!"), max_queries=200)


def test_an_exact_learner_warns_of_an_oracle_that_accepts_everything():
    messages = run(*LEARN, "--algorithm", "angluin", "--", "true").stderr
    assert "accepts nearly anything" in messages


def test_score_names_and_leaves_out_rejected_tests():
    write({"seeds/bad": "1,"})
    done = run("score", "lists.ebnf", "--tests", "seeds", "-n", 4, "--json", *ORACLE)
    score = json.loads(done.stdout)
    assert (score["recall"], score["tests"], score["rejected_tests"]) == (1, 2, ["seeds/bad"])
    assert "Skipped 1 test that the oracle does not accept:\n  seeds/bad" in done.stderr
    grammar = gramlearn.Grammar(LISTS)
    with pytest.warns(RuntimeWarning, match="does not accept"):
        ours = gramlearn.score(grammar, ["a", "1,"], grammar.accepts)
    assert (ours.recall, ours.rejected_tests) == (1, [1])


@pytest.mark.parametrize("oracle", [
    ["./missing"], ["sh", "-c", "./missing"], ["env", "./missing"], [sys.executable, "missing"],
])
def test_score_with_a_missing_program_gives_no_figures(oracle):
    done = run("score", "lists.ebnf", "--tests", "seeds", "--", *oracle, status=2)
    assert done.stdout == "" and "missing" in done.stderr
    with pytest.raises(gramlearn.OracleError, match="missing"):
        gramlearn.score(gramlearn.Grammar(LISTS), ["a"], gramlearn.Command(oracle))
