"""Learns real languages from their own parsers, and judges each grammar by the same parser."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from conftest import CHECKOUT

from tests.support.commands import run, write

WORKER = ["--driver", "lines", "--", sys.executable, CHECKOUT / "tests/programs/syntax_worker.py"]


@dataclass(frozen=True)
class Language:
    oracle: list[str | Path]
    seeds: list[str]
    held_out: list[str]  # the seeds' constructs, in new combinations
    precision: float
    recall: float
    max_bytes: int
    options: tuple[str, ...] = ()


LUA = Language(
    oracle=["--", "luac5.4", "-p", "-"],
    seeds=[
        "local x = 1\n",
        'print("hello", x + 2.5)\n',
        "if a < b then m = a elseif a == b then m = 0 else m = b end\n",
        "while n > 0 do n = n - 1 end -- count down\n",
        "for i = 1, 10 do t[i] = i * i end\n",
        "for k, v in pairs(t) do s = s .. k end\n",
        "local function add(a, b) return a + b end\n",
        "t = {1, 'two', name = nil, [k] = true}\n",
        "repeat obj:step(p.x) until not (ok and #t ~= 0)\n",
        "f = function(x) local y, z = -x, {} return y end\n",
    ],
    held_out=[
        "local a, b, c = 1, 2, 3\n",
        "if x then print(x) end\n",
        "while a.b.c ~= nil do a = a.b end\n",
        "for i = 1, #list do if list[i] > top then top = list[i] end end\n",
        "local function twice(f, x) return f(f(x)) end\n",
        "grid = {{1, 2}, {3, 4}, size = {w = 2}}\n",
        "-- greet\nio.write('a' .. \"b\" .. name)\n",
        "repeat local line = file:read() until line == nil\n",
        "sort(t, function(a, b) return a.key < b.key end)\n",
        "for _, row in ipairs(rows) do while not row.done do row:next(1.25) end end\n",
    ],
    precision=0.95, recall=0.9, max_bytes=3500)

SQL = Language(
    oracle=[*WORKER, "sql"],
    seeds=[
        "SELECT a FROM t;",
        "SELECT a, b + 1 AS c FROM t WHERE a = 'x' AND b < 2.5;",
        "select count(*), max(n) from t group by k having n > 1;",
        "SELECT * FROM t ORDER BY a DESC, b LIMIT 10; -- the top",
        "SELECT t.a FROM t JOIN u ON t.id = u.id;",
        "SELECT a FROM t WHERE b IN (SELECT c FROM u) OR NOT (d IS NULL);",
        "INSERT INTO t (a, b) VALUES (1, 'two');",
        "UPDATE t SET a = a * 2, b = NULL WHERE id = 3;",
        "DELETE FROM t WHERE name LIKE 'a%';",
        "DROP TABLE t;",
    ],
    held_out=[
        "SELECT x, y, z FROM points;",
        "select name from users where age > 18 and city = 'Oslo' order by name;",
        "SELECT max(price * 2) AS top FROM items GROUP BY shop LIMIT 5;",
        "SELECT a.x, b.y FROM a JOIN b ON a.k = b.k WHERE b.y IS NULL;",
        "SELECT * FROM t WHERE (a + 1) * 2 < b OR c LIKE '%z';",
        "INSERT INTO log (at, level, line) VALUES (1 + 2, NULL, 'x');",
        "UPDATE stock SET n = n + 1;",
        "DELETE FROM t WHERE id IN (SELECT id FROM old WHERE n < 3);",
        "DELETE FROM t;",
        "drop table archive;",
    ],
    precision=0.85, recall=0.8, max_bytes=12000, options=("--black-box",))

XML = Language(
    oracle=["--", "xmllint", "--noout", "--nonet", "-"],
    seeds=[
        "<a/>",
        "<p>some text</p>",
        '<item id="1"/>',
        "<list><li>one</li><li>two</li></list>",
        "<a href='x' title=\"y z\">link</a>",
        "<doc>\n  <!-- a note -->\n  <br />\n</doc>\n",
        "<m>1 &lt; 2 &amp; 3 &#65;</m>",
        "<c><![CDATA[x < y]]></c>",
        '<?xml version="1.0"?>\n<r><b><i>deep</i></b> tail</r>',
    ],
    held_out=[
        "<note></note>",
        "<a><b><c><d>four</d></c></b></a>",
        '<img src="a.png" alt="A picture" width="20"/>',
        "<p>Mixed <b>bold</b> and <i>slanted</i>, too.</p>",
        "<t><row n='1'><cell/><cell/></row></t>",
        "<x><!-- one --><y/><!-- two --></x>",
        "<q>&amp;&lt;&#66;</q>",
        "<s>before<![CDATA[<raw>]]>after</s>",
        '<?xml version="1.0"?>\n<config debug="no"/>',
        "<ul>\n  <li>a</li>\n  <li>b</li>\n</ul>\n",
    ],
    # No grammar can make tags match, so most sentences with an end tag are refused.
    precision=0.2, recall=0.8, max_bytes=6000)

PYTHON = Language(
    oracle=[*WORKER, "python"],
    seeds=[
        "x = 1\n",
        'print("hello", x + 2.5, sep=\'\')\n',
        "import os.path\nfrom sys import argv\n",
        "if a < b:\n    m = a\nelif a == b:\n    m = 0\nelse:\n    m = b\n",
        "while n > 0 and not done:\n    n -= 1  # count down\n",
        "for item in items:\n    if item is None:\n        break\n    total += item * 2\n",
        "def add(a, b=1):\n    return (a + b) / 2\n",
        "class Point(Base):\n    def norm(self):\n        pass\n",
        "d = {'k': [1, 2], 'v': t[0]}\n",
        "try:\n    f.close()\nexcept Error as e:\n    raise\n",
    ],
    held_out=[
        "y = f(g(1), h.i.j)\n",
        "import json\nimport re\n",
        "if ready:\n    start()\n",
        "while True:\n    if x > 3:\n        break\n    x += 1\n",
        "for row in table:\n    for cell in row:\n        print(cell)\n",
        "def area(w, h):\n    size = w * h\n    return size\n",
        "class Stack(list):\n    def top(self):\n        return self[0]\n",
        "m = [[1, 2], [3, 4], {'a': b}]\n",
        "try:\n    n = int(s)\nexcept ValueError as error:\n    n = 0\n",
        "# settings\nok = (a + b) * c < d and not e\n",
    ],
    precision=0.85, recall=0.8, max_bytes=12000, options=("--black-box",))


@pytest.mark.parametrize("language", [LUA, SQL, XML, PYTHON], ids=["lua", "sql", "xml", "python"])
def test_a_few_seeds_give_a_precise_general_and_small_grammar(language, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write({f"seeds/{number}": seed for number, seed in enumerate(language.seeds)})
    write({f"held/{number}": text for number, text in enumerate(language.held_out)})
    run("learn", "--seeds", "seeds", "-o", "g.ebnf", "--stats", "stats.json",
        "--max-queries", 60000, *language.options, *language.oracle)
    assert json.loads(Path("stats.json").read_text())["rejected_seeds"] == []
    grammar = Path("g.ebnf").read_text()
    score = json.loads(run("score", "g.ebnf", "--tests", "held", "--samples", 300, "--json",
                           *language.oracle).stdout)
    assert score["precision"] >= language.precision, (score, grammar)
    assert score["recall"] >= language.recall, (score, grammar)
    assert len(grammar) <= language.max_bytes, grammar
