"""Token grammars, through each command and the Python package."""

import os
import pickle
import subprocess
from pathlib import Path

import pytest

from gramlearn import Grammar

GRAMLEARN = Path(os.environ["GRAMLEARN_BUILD"]) / "gramlearn"
EXAMPLES = Path(__file__).parents[2] / "examples/grammars"
LISTS = """%skip " "
list ::= "[" item* "]"
item ::= list | NAME | "no"i
NAME ::= [a-z]+
"""


@pytest.fixture(autouse=True)
def in_folder_with_lists(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("g.ebnf").write_text(LISTS)


def run(*arguments, stdin=""):
    command = [GRAMLEARN, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, text=True)


def test_any_rule_can_be_the_start():
    assert run("parse", "g.ebnf", "--start", "item", "-", stdin=" No ").returncode == 0
    assert run("parse", "g.ebnf", "--start", "item", "-", stdin="a b").returncode == 1


def test_the_export_is_the_same_language_and_a_change_is_found():
    assert run("export", "g.ebnf", "--to", "json", "-o", "g.json").returncode == 0
    assert run("compare", "g.ebnf", "g.json").returncode == 0
    Path("other.ebnf").write_text('%reserved "a"\n' + LISTS)
    difference = run("compare", "g.ebnf", "other.ebnf")
    assert difference.returncode == 1 and "[a]" in difference.stdout


def test_the_dictionary_holds_whole_tokens():
    lines = run("export", "g.ebnf", "--to", "dictionary").stdout.splitlines()
    assert {line.split("=", 1)[1] for line in lines} == {'" "', '"["', '"]"', '"no"'}


def test_a_token_grammar_can_teach():
    Path("t.ebnf").write_text('%skip " "\ns ::= "a" s? "b"')
    result = run("learn", "--teacher", "t.ebnf", "--algorithm", "angluin", "-o", "out.ebnf")
    assert result.returncode == 0, result.stderr
    assert run("compare", "t.ebnf", "out.ebnf").returncode == 0


def test_the_report_shows_declarations_and_the_authors_rules():
    assert run("report", "g.ebnf", "-o", "g.html").returncode == 0
    page = Path("g.html").read_text()
    assert "%skip &quot; &quot;" in page
    assert page.count('<section class="rule"') == 3


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_python_compiles_what_the_example_generates():
    assert run("generate", EXAMPLES / "python.ebnf", "-n", 200, "-o", "out").returncode == 0
    files = list(Path("out").iterdir())
    assert len(files) == 200
    for file in files:
        compile(file.read_text(), file, "exec")


def test_derivations_in_python_have_the_authors_names():
    grammar = pickle.loads(pickle.dumps(Grammar(LISTS)))
    assert str(grammar) == LISTS
    tree = grammar.parse("[a [NO] b]")
    assert [node.rule for node in tree.children] == ["item"] * 3
    assert [node.text for node in tree.walk() if node.rule == "NAME"] == ["a", "b"]
