"""Times the report and the Python calls on a grammar, and on one ten times its size.

    PYTHONPATH=build/python:. /usr/bin/python3 bench/report_and_python.py GRAMMAR [COPIES]

The smaller grammar is COPIES renamed copies of GRAMMAR (default 1). Times are CPU time, for the
browser that of all its processes, and the least of three runs.
"""

import contextlib
import re
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import psutil

import gramlearn
from tests.support.browser import headless_chromium

EBNF_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\[(?:\\.|[^]\\])*]|([\w-]+)""")
AFTER_NEXT_FRAME = "requestAnimationFrame(() => setTimeout(arguments[0]))"
SEARCH_AND_CLEAR = """
    for (const text of ["c0_", ""]) {
      search.value = text;
      search.dispatchEvent(new Event("input"));
      document.body.offsetHeight;
    }"""


def copies_of(grammar: gramlearn.Grammar, count: int) -> str:
    """EBNF with `count` copies of the rules. A sentence begins with the number of its copy."""

    def renamed(copy: int) -> str:
        return EBNF_TOKEN.sub(lambda m: f"c{copy}_{m[1]}" if m[1] else m[0], str(grammar))

    starts = " | ".join(f'"{copy}:" c{copy}_{grammar.rules[0]}' for copy in range(count))
    return "\n".join([f"start ::= {starts}", *map(renamed, range(count))])


def least_ms(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    def once() -> float:
        start = clock()
        work()
        return (clock() - start) * 1000

    return min(once() for _ in range(3))


def browser_clock(browser: Any) -> Callable[[], float]:
    driver = psutil.Process(browser.service.process.pid)
    seconds: dict[int, float] = {}  # keeps the time of processes that have ended

    def read() -> float:
        for process in driver.children(recursive=True):
            with contextlib.suppress(psutil.NoSuchProcess):
                seconds[process.pid] = sum(process.cpu_times()[:2])
        return sum(seconds.values())

    return read


def measure(ebnf: str, browser: Any, page: Path) -> dict[str, float]:
    grammar = gramlearn.Grammar(ebnf)
    other = gramlearn.Grammar(f"wrapper ::= start\n{ebnf}")
    inputs = grammar.generate(1000)
    page.write_text(grammar.report())

    def load() -> None:
        browser.get(page.as_uri())
        browser.execute_async_script(AFTER_NEXT_FRAME)

    return {
        "rules": len(grammar.rules),
        "page, kB": page.stat().st_size / 1000,
        "report, ms": least_ms(grammar.report),
        "browser: open, ms": least_ms(load, browser_clock(browser)),
        "browser: search and clear, ms": least_ms(
            lambda: browser.execute_async_script(SEARCH_AND_CLEAR + AFTER_NEXT_FRAME),
            browser_clock(browser),
        ),
        "Grammar(text), ms": least_ms(lambda: gramlearn.Grammar(ebnf)),
        "str(grammar), ms": least_ms(lambda: str(grammar)),
        "generate 1,000, ms": least_ms(lambda: grammar.generate(1000)),
        "accepts 1,000, ms": least_ms(lambda: list(map(grammar.accepts, inputs))),
        "parse 1,000, ms": least_ms(lambda: [grammar.parse(text) for text in inputs]),
        "parse and walk 1,000, ms": least_ms(
            lambda: [list(grammar.parse(text).walk()) for text in inputs]
        ),
        "export lark, ms": least_ms(lambda: grammar.export("lark", alphabet="unicode")),
        "compare, ms": least_ms(lambda: gramlearn.compare(grammar, other)),
    }


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    grammar = gramlearn.Grammar.load(sys.argv[1])
    count = int(sys.argv[2]) if len(sys.argv) == 3 else 1
    with tempfile.TemporaryDirectory() as folder, headless_chromium() as browser:
        page = Path(folder, "page.html")
        small, large = (measure(copies_of(grammar, n), browser, page) for n in (count, 10 * count))
    print(f"{'':30}{'1x':>10}{'10x':>10}{'ratio':>8}")
    for row, value in small.items():
        print(f"{row:30}{value:10,.1f}{large[row]:10,.1f}{large[row] / value:8.1f}")


if __name__ == "__main__":
    main()
