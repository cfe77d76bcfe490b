#!/usr/bin/env python3
"""Time `gramlearn parse` on JSON and on long lists, and measure its memory.

Every figure is the least CPU time, or the peak memory, of whole runs of the program.
"""

import argparse
import json
import random
import subprocess
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
MEGABYTE = 1_000_000
LISTS = {
    "left-recursive": 'list ::= list "," item | item',
    "right-recursive": 'list ::= item "," list | item',
    "repetition": 'list ::= item ("," item)*',
}
SQL_LIST = "select " + ", ".join(f"c{number}" for number in range(4500)) + " from t;"
XML_TEXT = "<a>" + "lorem ipsum dolor sit amet, " * 3600 + "</a>"


def word(rng: random.Random) -> str:
    return "".join(rng.choices("abcdefghijklmnopqrstuvwxyz0123456789", k=rng.randint(2, 12)))


def value(rng: random.Random, depth: int) -> object:
    """Only what the ANTLR peer reads too: no escapes, exponents or empty strings."""
    kind = rng.randrange(6 if depth > 0 else 4)
    if kind == 4:
        return [value(rng, depth - 1) for _ in range(rng.randrange(8))]
    if kind == 5:
        return {word(rng): value(rng, depth - 1) for _ in range(rng.randrange(8))}
    return [word(rng), rng.randint(-999, 99999), rng.randint(1, 999) + 0.25,
            rng.choice([True, False, None])][kind]


def json_values(size: int) -> list[object]:
    rng = random.Random(1)
    values: list[object] = []
    while size > 0:
        values.append(value(rng, 4))
        size -= len(json.dumps(values[-1], separators=(",", ":"))) + 1
    return values


def measure(command: list[object], folder: Path) -> tuple[float, int]:
    """Seconds and peak bytes. GNU time starts the program, or the peak would include ours."""
    runs = []
    for _ in range(3):
        timed = ["/usr/bin/time", "-f", "%U %S %M", "-o", folder / "time", *command]
        subprocess.run(list(map(str, timed)), check=True, stdout=subprocess.DEVNULL)
        user, system, kibibytes = (folder / "time").read_text().split()
        runs.append((max(float(user) + float(system), 0.01), int(kibibytes) * 1024))
    return min(runs)


def report(label: str, command: list[object], text: str, folder: Path) -> float:
    path = folder / "input"
    path.write_text(text)
    seconds, peak = measure([*command, path], folder)
    print(f"{label:<28}{len(text) / MEGABYTE:>6.1f}{seconds:>9.2f}{peak / len(text):>11.1f}x")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gramlearn", type=Path)
    parser.add_argument("--grammar", type=Path, default=CHECKOUT / "tests/data/json.ebnf")
    parser.add_argument("--peer", type=Path, help="parse_json of the published suite")
    parser.add_argument("--sql", type=Path, help="a grammar learned from SQLite")
    parser.add_argument("--xml", type=Path, help="a grammar learned from xmllint")
    arguments = parser.parse_args()
    parse = [arguments.gramlearn, "parse", arguments.grammar]
    values = json_values(2 * MEGABYTE)
    compact = json.dumps(values, separators=(",", ":"))
    print(f"{'':<28}{'MB':>6}{'seconds':>9}{'memory':>12}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        ours = report("JSON", parse, compact, folder)
        if arguments.peer:
            theirs = report("JSON, peer", [arguments.peer], compact, folder)
            print(f"  gramlearn is {theirs / ours:.1f}x as fast as the peer")
        report("JSON, indented", parse, json.dumps(values, indent=2), folder)
        report("JSON, one-digit numbers", parse, "[" + "1," * MEGABYTE + "1]", folder)
        report("JSON, with --json", [*parse, "--json"], compact, folder)
        for label, learned, text in (("learned SQL, a list", arguments.sql, SQL_LIST),
                                     ("learned XML, a text", arguments.xml, XML_TEXT)):
            if learned:
                report(label, [arguments.gramlearn, "parse", learned], text, folder)
        for label, rule in LISTS.items():
            grammar = folder / "list.ebnf"
            grammar.write_text(rule + "\nitem ::= [a-z]+\n")
            command = [arguments.gramlearn, "parse", grammar]
            for size in (2 * MEGABYTE, 20 * MEGABYTE):
                report(label, command, "abc," * (size // 4) + "z", folder)


if __name__ == "__main__":
    main()
