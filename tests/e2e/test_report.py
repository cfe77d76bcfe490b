"""Opens the pages of `gramlearn report` in headless Chromium."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from tests.support.browser import headless_chromium

PROGRAM = Path(os.environ["GRAMLEARN_BUILD"]) / "gramlearn"

LISTS = r"""
value  ::= ws (array | number | "null") ws
array  ::= "[" (value ("," value)* | ws) "]"
number ::= "-"? [0-9]+
ws     ::= [ \t\r\n]*
spare  ::= "x" spare
"""

MARKUP = '</script></style></text><img src=x onerror="document.title=1">&amp;{{title}}<!--'

STATS = {
    "queries": 12345,
    "seconds": 4.25,
    "stop": "query_budget",
    "precision": 0.9996,
    "precision_samples": 2500,
    "phases": [{"phase": "lists", "queries": 12000}, {"phase": MARKUP, "queries": 345}],
    "curve": [
        {"phase": "lists", "queries": 0, "alternatives": 3, "precision": None},
        {"phase": "lists", "queries": 5000, "alternatives": 40, "precision": 0.5},
        {"phase": "lists", "queries": 12345, "alternatives": 25, "precision": 1},
    ],
    "constraints": [{"description": MARKUP, "accepted": "<a></a>", "rejected": [60, 255, 10]}],
    "crashes": [MARKUP],
}


@pytest.fixture(scope="module")
def browser():
    with headless_chromium() as driver:
        yield driver


@pytest.fixture
def show(browser, tmp_path):
    def open_report(grammar, *options, stats=None):
        (tmp_path / "grammar.ebnf").write_text(grammar)
        if stats:
            (tmp_path / "stats.json").write_text(json.dumps(stats))
            options += ("--stats", "stats.json")
        command = [PROGRAM, "report", "grammar.ebnf", "-o", "page.html", *options]
        subprocess.run(command, cwd=tmp_path, check=True)
        browser.get((tmp_path / "page.html").as_uri())
        return browser

    yield open_report
    # Script errors land here, and so does any attempt to load something.
    assert browser.get_log("browser") == []


def texts(page, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
    return page.execute_script(script, selector)


def shown_rules(page):
    return texts(page, ".rule:not([hidden]) h3")


def top_of(page, selector):
    script = "return document.querySelector(arguments[0]).getBoundingClientRect().top"
    return page.execute_script(script, selector)


def test_each_rule_has_its_diagram_tags_and_users(show):
    page = show(LISTS)
    assert page.title == "grammar.ebnf"
    assert shown_rules(page) == ["value", "array", "number", "ws", "spare"]
    # The list is drawn as one item with the comma on the way back.
    assert texts(page, "#r1 svg text") == ['"["', "value", '","', "ws", '"]"']
    assert texts(page, "#r3 .users a") == ["value", "array"]
    assert texts(page, ".tag") == ["start", "may be empty", "matches nothing"]
    assert not page.find_elements(By.ID, "run")


def test_examples_belong_to_their_rules(show):
    page = show('pair ::= word "=" number\nword ::= [a-z]+\nnumber ::= [0-9]+')
    for example in texts(page, "#r0 samp"):
        word, number = example.split("=")
        assert word.isalpha() and number.isdigit()
    assert [example.isalpha() for example in texts(page, "#r1 samp")] == [True] * 3
    assert [example.isdigit() for example in texts(page, "#r2 samp")] == [True] * 3
    assert texts(show(r'blanks ::= " a b\t "'), "samp") == [r"·a b\t·"]


def test_search_finds_names_and_terminals(show):
    page = show(LISTS)
    page.find_element(By.TAG_NAME, "body").send_keys("/")
    search = page.switch_to.active_element
    search.send_keys("NUMB")
    assert shown_rules(page) == ["value", "number"]
    assert texts(page, "#count") == ["2 of 5 rules"]
    search.send_keys(Keys.ENTER)
    assert texts(page, ":target h3") == ["number"]

    search.send_keys(Keys.ESCAPE, '"["')
    assert shown_rules(page) == ["array"]
    search.send_keys("?!")
    assert page.find_element(By.ID, "no-match").is_displayed()


def test_a_link_reveals_a_rule_that_the_search_hides(show):
    page = show(LISTS)
    page.find_element(By.ID, "search").send_keys("null")
    page.find_element(By.CSS_SELECTOR, '#r0 svg a[href="#r2"]').click()
    assert texts(page, ":target h3") == ["number"]
    assert len(shown_rules(page)) == 5


def test_statistics_show_quality_curve_and_constraints(show):
    page = show(LISTS, stats=STATS)
    assert texts(page, ".tiles .figure") == ["99.9%", "12,345", "4.2 s"]
    assert "stopped at its query budget" in texts(page, ".tiles")[0]
    curves = page.find_elements(By.CSS_SELECTOR, ".chart polyline")
    assert [len(curve.get_dom_attribute("points").split()) for curve in curves] == [2, 3]
    assert texts(page, "#phases td:last-child") == ["12,000", "345"]
    assert texts(page, ".constraint samp") == ["<a></a>", r"<\xFF\n"]

    phases = [{"phase": f"p{cost}", "queries": cost} for cost in range(1, 10)]
    page = show(LISTS, stats={"queries": 45, "phases": phases})
    assert texts(page, "#phases th") == ["p9", "p8", "p7", "p6", "p5", "p4", "3 others"]
    assert texts(page, "#phases td:last-child")[-1] == "6"


def test_text_stays_text(show):
    grammar = f"start ::= {json.dumps(MARKUP)}"
    page = show(grammar, "--title", MARKUP, stats=STATS)
    assert page.title == MARKUP
    for selector in ("h1", "#r0 samp", ".constraint p", ".incident samp", "#phases tr + tr th"):
        assert texts(page, selector) == [MARKUP]
    assert texts(page, "#r0 code") == texts(page, "#r0 svg title") == [f"'{MARKUP}'"]
    assert not page.find_elements(By.TAG_NAME, "img")


def test_boxes_hold_their_text_and_do_not_overlap(show):
    words = " ".join(f'"word{n}"' for n in range(30))
    page = show(f"""
        start ::= ({words} | "" | "日本語のテキスト" | (a ("," ";" a)*)? {words})+ a* ({words})? a
        a ::= (("x" | "y"* | [^a-z])+ "  " | {words})*""")
    diagrams = page.execute_script("""
        const edges = (e) => ((b) => [b.x, b.y, b.x + b.width, b.y + b.height])(e.getBBox());
        return [...document.querySelectorAll(".railroad")].map((svg) => {
          return [[0, 0, svg.width.baseVal.value, svg.height.baseVal.value], edges(svg),
                  [...svg.querySelectorAll("rect")].map((r) => [edges(r), edges(r.nextSibling)])];
        });""")

    def holds(outer, inner):
        return all(outer[n] <= inner[n] and inner[n + 2] <= outer[n + 2] for n in (0, 1))

    def meet(one, other):
        return all(one[n] < other[n + 2] and other[n] < one[n + 2] for n in (0, 1))

    assert [len(boxes) for _, _, boxes in diagrams] == [96, 34]
    for frame, drawing, boxes in diagrams:
        assert frame[2] <= 900 and holds(frame, drawing)
        for index, (box, text) in enumerate(boxes):
            assert holds(box, text) and text[2] > text[0]
            assert not any(meet(box, other) for other, _ in boxes[:index])


def test_five_hundred_rules_can_be_searched_and_followed(show):
    rule = 'r{0} ::= "k{0};" | "(" r{1} ("," r{2})* ")"\n'
    page = show("".join(rule.format(n, (n + 400) % 500, (n + 1) % 500) for n in range(500)))
    page.find_element(By.CSS_SELECTOR, '#r0 svg a[href="#r400"]').click()
    assert texts(page, ":target h3") == ["r400"]
    assert 0 <= top_of(page, "#r400") < 100
    page.find_element(By.ID, "search").send_keys("k77;")
    assert shown_rules(page) == ["r77"]
    assert 0 <= top_of(page, "#r77") < 100


def test_a_rule_whose_shortest_string_is_vast_has_no_example(show):
    doubling = "".join(f"r{n} ::= r{n + 1} r{n + 1}\n" for n in range(80))
    assert texts(show(doubling + 'r80 ::= "a"'), "#r0 .tag")[1] == "no example within 2,000 bytes"
    assert texts(show(doubling + 'r80 ::= ""'), "#r0 samp") == ["empty"]


@pytest.mark.parametrize("grammar, stats", [("a ::= b", "{}"), ('a ::= "a"', "queries: 5")])
def test_bad_input_leaves_the_old_page(tmp_path, grammar, stats):
    for name, text in {"g.ebnf": grammar, "s.json": stats, "page.html": "old"}.items():
        (tmp_path / name).write_text(text)
    command = [PROGRAM, "report", "g.ebnf", "--stats", "s.json", "-o", "page.html"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 2
    assert "g.ebnf:1:7" in result.stderr or "s.json:1:1" in result.stderr
    assert (tmp_path / "page.html").read_text() == "old"
