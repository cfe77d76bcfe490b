"""Compares afl-fuzz with and without the mutator: coverage at equal time, and valid inputs.

    bench/afl/run.py BUILD GRAMMAR SEEDS [--lua SOURCES] [--seconds 60]

The target is nlohmann/json, or with --lua the compiler of Lua 5.4. All sides get the same seeds
and run at the same time, so that any load on the machine weighs on them alike.
"""

import argparse
import os
import re
import struct
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).absolute().parent
SETTINGS = "AFL_NO_UI AFL_NO_AFFINITY AFL_SKIP_CPUFREQ AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES"
COUNTS = struct.Struct("QQ")


def build_target(folder: Path, lua: Path | None) -> Path:
    def run(*command: str | Path) -> None:
        subprocess.run(command, cwd=folder, env=os.environ | {"AFL_QUIET": "1"}, check=True)

    run("afl-clang-fast", "-O2", "-c", HERE / "counting_main.c", "-o", "main.o")
    if lua:
        run("afl-clang-fast", "-O2", "-I", lua.absolute(), HERE / "lua_harness.c", "main.o", "-lm")
    else:
        harness = HERE.parent / "drivers/json_oracle.cpp"
        # AFL++ 4.04 instruments no function with "__cxx" in its symbol, as the new ABI has.
        flags = ["-O2", "-std=c++20", "-D_GLIBCXX_USE_CXX11_ABI=0", "-Dmain=unused_main"]
        run("afl-clang-fast++", *flags, harness, "main.o")
    return folder / "a.out"


def start(
    target: Path, seeds: Path, seconds: int, folder: Path, settings: dict[str, str]
) -> subprocess.Popen[bytes]:
    folder.mkdir()
    (folder / "counts").write_bytes(COUNTS.pack(0, 0))
    options = ["-i", str(seeds), "-o", str(folder), "-s", "1", "-t", "1000", "-V", str(seconds)]
    with (folder / "log").open("wb") as log:
        return subprocess.Popen(
            ["afl-fuzz", *options, "--", str(target), str(folder / "counts")],
            env=os.environ | dict.fromkeys(SETTINGS.split(), "1") | settings,
            stdout=log,
            stderr=log,
        )


def finish(fuzzer: subprocess.Popen[bytes], folder: Path) -> tuple[int, int, float]:
    """The edges found, the runs, and the share of valid inputs among them."""
    if fuzzer.wait() != 0:
        raise SystemExit((folder / "log").read_text(errors="replace"))
    [edges] = re.findall(r"edges_found +: (\d+)", (folder / "default/fuzzer_stats").read_text())
    runs, valid = COUNTS.unpack((folder / "counts").read_bytes())
    return int(edges), runs, valid / runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ["build", "grammar", "seeds"]:
        parser.add_argument(name, type=Path)
    parser.add_argument("--lua", type=Path)
    parser.add_argument("--seconds", type=int, default=60)
    arguments = parser.parse_args()
    mutator = {
        "AFL_CUSTOM_MUTATOR_LIBRARY": str(arguments.build.absolute() / "libgramlearn_afl.so"),
        "GRAMLEARN_GRAMMAR": str(arguments.grammar),
    }
    sides: dict[str, dict[str, str]] = {
        "plain AFL++": {},
        "with the mutator": mutator,
        "mutator only": mutator | {"AFL_CUSTOM_MUTATOR_ONLY": "1"},
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        target = build_target(folder, arguments.lua)
        fuzzers = {
            side: start(target, arguments.seeds, arguments.seconds, folder / side, settings)
            for side, settings in sides.items()
        }
        results = {side: finish(fuzzer, folder / side) for side, fuzzer in fuzzers.items()}
    plain_edges, _, plain_share = results["plain AFL++"]
    print(f"{'':18}{'runs':>10}{'edges':>7}{'ratio':>7}{'valid':>8}{'ratio':>7}")
    for side, (edges, runs, share) in results.items():
        coverage = f"{edges:7}{edges / plain_edges:7.2f}"
        print(f"{side:18}{runs:10}{coverage}{share:8.1%}{share / plain_share:7.1f}")


if __name__ == "__main__":
    main()
