#!/usr/bin/env python3
"""Time whole `learn` runs on examples/json under each driver and with several jobs.

Needs a build with -DGRAMLEARN_BENCHMARKS=ON and the target bench_drivers. Fails if a driver or a
job count changes the grammar.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
PYTHON = [sys.executable, "-I"]
PYTHON_ORACLE = [*PYTHON, "-c", "import json, sys; json.loads(sys.stdin.buffer.read().decode())"]
PYTHON_WORKER = [*PYTHON, str(CHECKOUT / "examples/workers/json_worker.py")]

# A label, options of `learn`, and the oracle.
Variant = tuple[str, list[str], list[str]]


def learn(gramlearn: Path, options: list[str], oracle: list[str]) -> tuple[float, int, bytes]:
    """The wall seconds, the queries and the grammar of one run."""
    with tempfile.TemporaryDirectory() as folder:
        grammar, stats = Path(folder, "json.ebnf"), Path(folder, "stats.json")
        command = [str(gramlearn), "learn", "--seeds", str(CHECKOUT / "examples/json")]
        command += ["-o", str(grammar), "--stats", str(stats), *options, "--", *oracle]
        started = time.perf_counter()
        run = subprocess.run(command, stderr=subprocess.PIPE, text=True)
        seconds = time.perf_counter() - started
        if run.returncode != 0:
            sys.exit(run.stderr)
        return seconds, json.loads(stats.read_text())["queries"], grammar.read_bytes()


def compare(gramlearn: Path, title: str, variants: list[Variant], shared: list[str]) -> None:
    first: tuple[float, int, bytes] | None = None
    for label, options, oracle in variants:
        seconds, queries, grammar = learn(gramlearn, options + shared, oracle)
        first = first or (seconds, queries, grammar)
        print(f"{title:<16}{label:<9}{queries:>8}{seconds:>9.2f}{queries / seconds:>11.0f}"
              f"{first[0] / seconds:>9.2f}x", flush=True)
        if (queries, grammar) != first[1:]:
            sys.exit(f"{title}: {label} changed the queries or the grammar")


def by_driver(oracles: dict[str, list[str]]) -> list[Variant]:
    return [(name, ["--driver", name, "--jobs", "1"], oracle) for name, oracle in oracles.items()]


def by_jobs(oracle: list[str], *counts: int) -> list[Variant]:
    return [(f"{jobs} job" + "s" * (jobs > 1), ["--jobs", str(jobs)], oracle) for jobs in counts]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--only", choices=["drivers", "jobs"])
    parser.add_argument("--max-queries", help="shorten every run")
    args = parser.parse_args()
    build = args.build.resolve()
    native, harness = [str(build / "json_oracle")], [str(build / "json_harness.so")]
    drivers = {
        "C++ parser": by_driver({"spawn": native, "fork": native, "harness": harness}),
        "Python json": by_driver(
            {"spawn": PYTHON_ORACLE, "fork": PYTHON_ORACLE, "lines": PYTHON_WORKER}),
    }
    jobs = {
        "busy for 5 ms": by_jobs([*native, "burn", "5"], 1, 2),
        "asleep 50 ms": by_jobs([*native, "sleep", "50"], 1, 32),
    }
    print(f"{'oracle':<16}{'run':<9}{'queries':>8}{'seconds':>9}{'queries/s':>11}{'speed-up':>10}")
    shared = ["--max-queries", args.max_queries] if args.max_queries else []
    chosen = {"drivers": drivers, "jobs": jobs}.get(args.only, drivers | jobs)
    for title, variants in chosen.items():
        compare(build / "gramlearn", title, variants, shared)


if __name__ == "__main__":
    main()
