"""Runs the command in a folder of its own that holds a few seeds and an oracle for them."""

import json
import subprocess
import time
from pathlib import Path

from conftest import BUILD

GRAMLEARN = BUILD / "gramlearn"
# Only a guard against hanging: the work that these tests stop would take far longer.
PATIENCE = 120
LISTS = 's ::= [a-z]+ ("," [a-z]+)*\n'
LEARN = ["learn", "--seeds", "seeds", "-o", "g.ebnf"]
ORACLE = ["--", "./check.sh"]


def start_project():
    write({"seeds/0": "ab,c", "seeds/1": "x", "lists.ebnf": LISTS,
           "check.sh": f"#!/bin/sh\nexec {GRAMLEARN} parse -q lists.ebnf -\n"})
    Path("check.sh").chmod(0o755)


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def run(*words, status=0):
    done = subprocess.run([GRAMLEARN, *map(str, words)], capture_output=True, text=True,
                          stdin=subprocess.DEVNULL, errors="replace", timeout=PATIENCE)
    assert done.returncode == status, done.stderr
    return done


def signalled(words, signal, ready):
    """Sends the signal once `ready(process)`, expects status 130, and gives the messages."""
    with subprocess.Popen([GRAMLEARN, *map(str, words)], stdout=subprocess.DEVNULL,
                          stderr=subprocess.PIPE, text=True) as process:
        try:
            deadline = time.monotonic() + PATIENCE
            while not ready(process):
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.01)
            process.send_signal(signal)
            messages = process.communicate(timeout=PATIENCE)[1]
        finally:
            process.kill()
    assert process.returncode == 130, messages
    return messages


def stats():
    return json.loads(Path("stats.json").read_text())
