#!/usr/bin/env python3
"""Time whole `learn` runs on examples/json under each driver and with several jobs.

Needs a build with -DGRAMLEARN_BENCHMARKS=ON and the target bench_drivers. Fails if a driver or a
job count changes the grammar.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
PYTHON = ["/usr/bin/python3", "-I"]
PYTHON_ORACLE = [*PYTHON, "-c", "import json, sys; json.loads(sys.stdin.buffer.read().decode())"]
PYTHON_WORKER = [*PYTHON, str(CHECKOUT / "examples/workers/json_worker.py")]

# A label, options of `learn`, and the oracle.
Variant = tuple[str, list[str], list[str]]


@dataclass
class Run:
    seconds: float
    cpu_seconds: float  # of gramlearn and its oracles
    queries: int
    grammar: bytes


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def learn(gramlearn: Path, options: list[str], oracle: list[str]) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        grammar, stats = Path(folder, "json.ebnf"), Path(folder, "stats.json")
        command = [str(gramlearn), "learn", "--seeds", str(CHECKOUT / "examples/json")]
        command += ["-o", str(grammar), "--stats", str(stats), *options, "--", *oracle]
        started, cpu = time.perf_counter(), cpu_of_children()
        run = subprocess.run(command, stderr=subprocess.PIPE, text=True)
        seconds = time.perf_counter() - started
        if run.returncode != 0:
            sys.exit(run.stderr)
        queries = json.loads(stats.read_text())["queries"]
        return Run(seconds, cpu_of_children() - cpu, queries, grammar.read_bytes())


def compare(gramlearn: Path, title: str, variants: list[Variant], shared: list[str]) -> None:
    first: Run | None = None
    for label, options, oracle in variants:
        run = learn(gramlearn, options + shared, oracle)
        first = first or run
        print(f"{title:<16}{label:<9}{run.queries:>8}{run.seconds:>9.2f}"
              f"{first.seconds / run.seconds:>9.2f}x{run.queries / run.cpu_seconds:>15.0f}",
              flush=True)
        if (run.queries, run.grammar) != (first.queries, first.grammar):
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
    print(f"{'oracle':<16}{'run':<9}{'queries':>8}{'seconds':>9}{'speed-up':>10}  queries/CPU s")
    shared = ["--max-queries", args.max_queries] if args.max_queries else []
    chosen = {"drivers": drivers, "jobs": jobs}.get(args.only, drivers | jobs)
    for title, variants in chosen.items():
        compare(build / "gramlearn", title, variants, shared)


if __name__ == "__main__":
    main()
