#!/usr/bin/env python3
"""Learn each subject with default options, and measure the grammar with `gramlearn score`.

A subject is a folder in one of two layouts:
  NAME/oracle, NAME/train/, NAME/test.json or NAME/test/
  NAME/parse_NAME, NAME/NAME-train/, NAME/NAME-test/      (the suite of rifatarefin/xvada)
"""

import argparse
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SHARES = ("precision", "recall", "f1", "rejection")


@dataclass
class Subject:
    name: str
    oracle: Path
    train: Path
    test: Path

    @staticmethod
    def at(folder: Path) -> "Subject":
        name = folder.name
        if (folder / "oracle").exists():
            test = folder / "test" if (folder / "test").exists() else folder / "test.json"
            return Subject(f"real-{name}", folder / "oracle", folder / "train", test)
        return Subject(name, folder / f"parse_{name}", folder / f"{name}-train",
                       folder / f"{name}-test")


def measure(gramlearn: Path, subject: Subject, grammar: Path, options: list[str]) -> dict[str, Any]:
    stats = grammar.with_suffix(".stats.json")
    oracle = ["--", str(subject.oracle), "@@"]
    learn = [str(gramlearn), "learn", "--seeds", str(subject.train), "-o", str(grammar)]
    subprocess.run([*learn, "--stats", str(stats), *options, *oracle], check=True)
    score = [str(gramlearn), "score", str(grammar), "--tests", str(subject.test), "--json",
             "--samples", "500"]
    scored = subprocess.run([*score, *oracle], check=True, stdout=subprocess.PIPE)
    run = json.loads(stats.read_text())
    return {**json.loads(scored.stdout), "queries": run["queries"], "seconds": run["seconds"],
            "bytes": grammar.stat().st_size}


def plot(curves: dict[str, list[dict[str, Any]]], path: Path) -> None:
    from matplotlib import pyplot

    figure, axes = pyplot.subplots(figsize=(7, 3.6))
    for name, rows in curves.items():
        axes.plot([row["queries"] for row in rows], [row["f1"] for row in rows], "o-", label=name)
    axes.set(xscale="log", xlabel="Queries", ylabel="F1", ylim=(0, 1.02))
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=110, bbox_inches="tight")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("gramlearn", type=Path)
    parser.add_argument("subjects", type=Path, nargs="+")
    parser.add_argument("-o", "--output", type=Path, required=True,
                        help="folder for grammars and answers; stored answers are reused")
    parser.add_argument("--plot", type=Path, help="also stop early, and plot F1 against queries")
    parser.add_argument("--harvest-words", action="store_true")
    args = parser.parse_args()
    args.output.mkdir(parents=True, exist_ok=True)
    curves: dict[str, list[dict[str, Any]]] = {}
    print("subject", *SHARES, "queries", "seconds", "bytes", sep="\t")
    for subject in (Subject.at(folder.resolve()) for folder in args.subjects):
        options = ["--store", str(args.output / f"{subject.name}.db"), "--resume"]
        options += ["--harvest-words"] if args.harvest_words else []
        rows = [measure(args.gramlearn, subject, args.output / f"{subject.name}.ebnf", options)]
        for share in (0.6, 0.4, 0.2, 0.1) if args.plot else ():
            budget = ["--max-queries", str(round(share * rows[0]["queries"]))]
            rows.append(measure(args.gramlearn, subject, args.output / "early.ebnf",
                                options + budget))
        for row in rows:
            print(subject.name, *(f"{row[key] or 0:.3f}" for key in SHARES), row["queries"],
                  f"{row['seconds']:.1f}", row["bytes"], sep="\t", flush=True)
        curves[subject.name] = rows
    if args.plot:
        plot(curves, args.plot)


if __name__ == "__main__":
    main()
