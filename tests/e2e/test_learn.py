"""The learn and diff commands: options, messages, and faults of oracles and stores."""

import json
import os
import pty
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest
from conftest import BUILD, CHECKOUT

GRAMLEARN = BUILD / "gramlearn"
LISTS = r"[a-z]+(,[a-z]+)*"
# The first test keeps grep from reading an empty or NUL-separated input as several records.
CHECK = f'test $(tr -cd "\\0" <"$1" | wc -c) = 0 && LC_ALL=C grep -Ezxq "{LISTS}" "$1"'
JSON_SEEDS = ["--seeds", CHECKOUT / "examples/json"]
JSON_ORACLE = ["json_verify", "-q"]
COUNTED_JSON_ORACLE = ["sh", "-c", "printf . >>tally; exec json_verify -q"]
SHORT = ["--max-queries", "80"]


def shell(script):
    return ["sh", "-c", script, "sh", "@@"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Runs each test in a folder with seeds, and checks that it leaves no temporary file."""
    for name in ("seeds", "tmp"):
        (tmp_path / name).mkdir()
    for number, seed in enumerate(["ab,c", "x", "one,two,three"]):
        (tmp_path / "seeds" / f"{number}.txt").write_text(seed)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    yield
    wait_until(lambda: not os.listdir(tmp_path / "tmp"))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def start(*options, oracle=shell(CHECK), **popen):
    seeds = [] if "--seeds" in options else ["--seeds", "seeds"]
    command = [GRAMLEARN, "learn", *seeds, "-o", "g.ebnf", "--stats", "stats.json"]
    return subprocess.Popen([*command, *options, "--", *oracle],
                            **{"stderr": subprocess.PIPE, "text": True, **popen})


def finish(process, status):
    messages = process.communicate(timeout=300)[1]
    assert process.returncode == status, messages
    return messages


def learn(*options, status=0, **how):
    return finish(start(*options, **how), status)


def stats():
    return json.loads(Path("stats.json").read_text())


def grammar():
    return Path("g.ebnf").read_bytes()


def parses(*texts):
    return all(subprocess.run([GRAMLEARN, "parse", "g.ebnf", "/dev/stdin"], input=text,
                              capture_output=True).returncode == 0 for text in texts)


def parses_the_seeds():
    return parses(*(seed.read_bytes() for seed in Path("seeds").iterdir()))


def size_of(name):
    return os.path.getsize(name) if os.path.exists(name) else 0


def runs(pid):
    return os.path.exists(f"/proc/{pid}/exe")


def stored_answers():
    """Counts in a copy, since opening the store would tidy up after a killed run."""
    for ending in ("", "-wal"):
        with suppress(FileNotFoundError):
            shutil.copy(f"g.ebnf.db{ending}", f"copy.db{ending}")
    with closing(sqlite3.connect("copy.db")) as store:
        return store.execute("SELECT count(*) FROM answers").fetchone()[0]


def test_the_summary_and_the_statistics_agree_with_an_outside_count():
    messages = learn("--driver", "spawn", *JSON_SEEDS, oracle=COUNTED_JSON_ORACLE)
    assert stats()["executions"] == size_of("tally") >= stats()["queries"]
    assert f"from {stats()['queries']:,} queries" in messages
    assert "Precision: " in messages and "\r" not in messages
    assert parses(b'{"unseen": [1e5, null, {"a": []}]}') and not parses(b"[1,]")


def test_neither_jobs_nor_drivers_change_the_grammar():
    plain = [sys.executable, "-IS", "-c", "import json, os, sys\n"
             "try: json.loads(sys.stdin.buffer.read().decode())\n"
             "except ValueError: os._exit(1)\nos._exit(0)"]
    worker = [sys.executable, CHECKOUT / "examples/workers/json_worker.py"]
    Path("seed.json").write_text('{"a": [1, 20], "b": [[]]}')
    results = set()
    for driver, jobs, oracle in [("spawn", "2", plain), ("fork", "1", plain), ("auto", "3", plain),
                                 ("lines", "2", worker)]:
        # The two programs differ in their words and messages.
        learn("--seeds", "seed.json", "--black-box", "--driver", driver, "--jobs", jobs,
              oracle=oracle)
        assert stats()["stop"] == "finished"
        results.add((grammar(), stats()["queries"]))
    assert len(results) == 1
    assert parses(b'{"b": [[7], {"cd": 25}]}') and not parses(b"[1,]")


def test_jobs_do_not_change_what_messages_teach():
    worker = [sys.executable, CHECKOUT / "examples/workers/json_worker.py"]
    Path("seed.json").write_text('{"a": [1, 20], "b": [[]]}')
    results = set()
    for jobs in ("1", "3"):
        learn("--seeds", "seed.json", "--driver", "lines", "--jobs", jobs, oracle=worker)
        results.add((grammar(), stats()["queries"]))
    assert len(results) == 1
    assert parses(b'{"b": [[7], {"cd": -2.5e3}]}')
    assert not parses(b'{"b": 1, 2}')


@pytest.mark.parametrize("budget, reason", [("--max-queries", "query"), ("--max-seconds", "time")])
def test_a_budget_is_a_success_that_says_so(budget, reason):
    messages = learn(budget, "10" if reason == "query" else "0")
    assert f"Stopped at the {reason} budget" in messages
    assert stats()["stop"] == f"{reason}_budget" and stats()["queries"] <= 10
    assert parses_the_seeds()


def test_seeds_are_bytes_and_rejected_ones_are_named():
    odd = b"a\r\n\0caf\xe9"
    Path("seeds/odd.txt").write_bytes(odd)
    Path("seeds/bad \u00e9.txt").write_text("1,")
    messages = learn(*SHORT, oracle=shell(f'cmp -s "$1" seeds/odd.txt || {{ {CHECK}; }}'))
    assert "Skipped 1 seed" in messages and "seeds/bad \u00e9.txt" in messages
    assert stats()["rejected_seeds"] == [{"index": 3, "name": "seeds/bad \u00e9.txt"}]
    assert parses(odd) and not parses(b"1,")


def test_timeouts_and_crashes_are_kept_as_files():
    Path("seeds/hang.txt").write_text("HANG")
    Path("seeds/crash.txt").write_text("CRASH")
    messages = learn("--max-queries", "20", "--timeout", "0.5", oracle=shell(
        'cmp -s "$1" seeds/hang.txt && sleep 60; cmp -s "$1" seeds/crash.txt && kill -SEGV $$; '
        + CHECK))
    assert "1 timeout and 1 crash" in messages
    found = {file.name.split("-")[0]: file.read_text()
             for file in Path("g.ebnf.findings").glob("*.txt")}
    assert found == {"timeout": "HANG", "crash": "CRASH"}


def test_a_terminal_gets_a_progress_line():
    ours, theirs = pty.openpty()
    process = start(*SHORT, stderr=theirs)
    os.close(theirs)
    shown = b""
    with suppress(OSError):
        while block := os.read(ours, 4096):
            shown += block
    assert process.wait() == 0
    assert b"\x1b[K\r" in shown and b"\r\x1b[KStopped" in shown.replace(b"Wrote", b"Stopped")


@pytest.mark.parametrize("options, oracle, cause", [
    (["--seeds", "tmp"], ["true"], "no seeds"),
    (["--seeds", "missing"], ["true"], "missing"),
    ([], [], "no oracle"),
    ([], ["no-such-parser"], "was not found"),
    ([], shell("echo 'usage: parser FILE' >&2; exit 64"), 'status 64 and printed "usage: parser'),
    ([], ["true"], "accepts"),
    (["--from", "seeds/0.txt"], ["true"], "seeds/0.txt:1:"),
    (["--words", "/dev/null"], ["true"], "no words"),
    (["--jobs", "0"], ["true"], "--jobs"),
    (["--timeout", "0"], ["true"], "--timeout"),
    (["--stats", "missing/stats.json"], ["true"], "missing"),
    (["--store", "./g.ebnf"], ["true"], "a file of their own"),
    (["--store", "seeds/0.txt"], ["true"], "a file of their own"),
    (["--store", "notes.txt"], ["true"], "not an answer store"),
])
def test_bad_input_is_explained_and_destroys_nothing(options, oracle, cause):
    Path("g.ebnf").write_text("earlier")
    Path("notes.txt").write_text("some notes")
    assert cause in learn(*options, oracle=oracle, status=2)
    assert grammar() == b"earlier" and Path("seeds/0.txt").read_text() == "ab,c"


def test_an_oracle_that_answers_at_random_is_refused():
    for number in range(30):
        Path(f"seeds/more{number}.txt").write_text("a" * (number + 2))
    coin = shell("exit $(($(od -An -N1 -tu1 /dev/urandom) % 2))")
    assert "change" in learn(oracle=coin, status=2)
    assert not Path("g.ebnf").exists()


def hanging_after(count):
    """An oracle that hangs, with a child outside its process group, from its count-th run on."""
    return shell(f"printf . >>tally; if test $(wc -c <tally) -ge {count} -a ! -e calm; then "
                 f"setsid sleep 60 & echo $! $$ >>pids; sleep 60; fi; {CHECK}")


def start_hanging(count, *options):
    process = start("--timeout", "60", *options, oracle=hanging_after(count))
    wait_until(lambda: size_of("pids") > 0)
    return process


@pytest.mark.parametrize("driver, how", [("spawn", signal.SIGINT), ("auto", signal.SIGTERM)])
def test_an_interrupt_writes_the_best_grammar_and_leaves_nothing(driver, how):
    process = start_hanging(30, "--driver", driver)
    process.send_signal(how)
    assert "Interrupted" in finish(process, 130)
    assert not os.listdir("tmp")
    assert stats()["stop"] == "interrupted" and parses_the_seeds()
    wait_until(lambda: not any(map(runs, Path("pids").read_text().split())))


@pytest.mark.parametrize("driver", ["spawn", "auto"])
def test_even_kill_9_leaves_no_process(driver):
    process = start_hanging(1, "--driver", driver)
    process.kill()
    finish(process, -signal.SIGKILL)
    wait_until(lambda: not any(map(runs, Path("pids").read_text().split())))


def test_a_killed_run_resumes_to_the_same_grammar_and_repeats_no_answer():
    options = [*JSON_SEEDS, "--max-queries", "400", "--driver", "spawn"]
    oracle = COUNTED_JSON_ORACLE
    learn(*options, "--store", "whole.db", oracle=oracle)
    whole = grammar(), stats()["queries"]
    needed = stats()["executions"]
    os.remove("g.ebnf")
    for more in (1, 7, 60, 100):
        goal = size_of("tally") + more
        process = start(*options, "--resume", oracle=oracle)
        wait_until(lambda: size_of("tally") >= goal)
        process.kill()
        process.communicate()
    stored = stored_answers()
    assert stored > 0
    for expected in (needed - stored, 1):  # one run shows which files hold the words
        learn(*options, "--resume", oracle=oracle)
        assert (grammar(), stats()["queries"]) == whole
        assert stats()["executions"] == expected


def test_a_store_serves_one_run_and_one_oracle():
    first = start_hanging(30, *SHORT)
    assert "another run is using this store" in learn("--resume", status=2)
    first.send_signal(signal.SIGINT)
    finish(first, 130)
    before = Path("g.ebnf.db").read_bytes()
    assert "another oracle" in learn("--resume", status=2)
    assert Path("g.ebnf.db").read_bytes() == before


def test_a_full_disk_loses_no_answer():
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    options = [*JSON_SEEDS, "--driver", "spawn", "--max-queries", "600", "--resume"]
    messages = learn(*options, oracle=JSON_ORACLE, status=2, preexec_fn=limit_files,
                     restore_signals=False)
    assert "disk is full" in messages and "--resume" in messages
    stored = stored_answers()
    assert stored > 0
    learn(*options, oracle=JSON_ORACLE)
    resumed = stats()["executions"]
    learn(*options[:-1], oracle=JSON_ORACLE)
    assert stats()["executions"] - resumed >= stored


def diff(left, right, status):
    run = subprocess.run([GRAMLEARN, "diff", *JSON_SEEDS, "--left", left, "--right", right,
                          "--learn-queries", "200", "--samples", "600", "-o", "found"],
                         capture_output=True, text=True)
    assert run.returncode == status, run.stderr
    return run


def test_diff_writes_inputs_on_which_the_programs_really_disagree():
    # With -c comments are allowed, and with -u invalid UTF-8.
    lines = diff("json_verify -q", "json_verify -q -c -u <@@", 1).stdout.splitlines()
    files = sorted(Path("found").iterdir())
    assert sorted(Path(line.split("\t")[0]) for line in lines) == files
    for file in files:
        assert file.name.startswith("left-reject-right-accept-") and file.suffix == ".json"
        for flags, status in (([], 1), (["-c", "-u"], 0)):
            run = subprocess.run([*JSON_ORACLE, *flags], input=file.read_bytes())
            assert run.returncode == status
    inputs = [file.read_bytes() for file in files]
    assert any(b"/" in text for text in inputs) and any(not text.isascii() for text in inputs)
    assert max(map(len, inputs)) <= 8


def test_diff_of_equal_programs_claims_no_proof():
    run = diff("json_verify -q", "json_verify -q", 0)
    assert run.stdout == "" and "no proof" in run.stderr and not os.listdir("found")
