"""The Dask oracle on a real cluster of worker processes, all on the loopback address."""

import logging
import os
import signal
import subprocess
import sys

import dask
import pytest
from conftest import BUILD
from distributed import Client, LocalCluster

import gramlearn
from gramlearn import Command, Grammar, Verdict
from gramlearn.dask import dask_oracle

LISTS = Grammar('list ::= "[" (item ("," item)*)? "]"\nitem ::= list | [a-z]+')
SEEDS = ["[a,[bc,d],[]]", "[xyz]"]


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    # Each death costs a restart, so the scheduler gives a task up after the first.
    with dask.config.set({"distributed.scheduler.allowed-failures": 0}), LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        local_directory=str(tmp_path_factory.mktemp("dask")),
        silence_logs=logging.CRITICAL,
    ) as cluster, Client(cluster) as client:
        yield client


def test_a_worker_killed_in_mid_run_does_not_change_the_grammar(client, tmp_path):
    asked = []
    local = gramlearn.learn(SEEDS, lambda text: asked.append(text) or LISTS.accepts(text))
    fatal, grave, grammar = asked[len(asked) // 2], tmp_path / "pid", LISTS

    def dies_once(text):
        if text == fatal and not grave.exists():
            grave.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return grammar.accepts(text)

    workers = client.run(os.getpid).values()
    remote = gramlearn.learn(SEEDS, dask_oracle(client, dies_once))
    assert int(grave.read_text()) in workers
    assert remote.grammar == local.grammar
    assert (remote.stats.queries, remote.stats.crashes) == (local.stats.queries, [])


def test_an_input_that_always_kills_its_worker_is_a_crash(client):
    def fragile(text):
        if text == "fatal":
            os.kill(os.getpid(), signal.SIGKILL)
        return text == "good"

    verdicts = gramlearn.ask(dask_oracle(client, fragile), ["good", "fatal", "bad"])
    assert verdicts == [Verdict.ACCEPT, Verdict.CRASH, Verdict.REJECT]


def test_commands_run_on_the_workers(client):
    oracle = dask_oracle(client, Command("json_verify -q"))
    verdicts = gramlearn.ask(oracle, [b"[1]", b"[1,]", b'"\xff"'] * 10)
    assert verdicts == [Verdict.ACCEPT, Verdict.REJECT, Verdict.REJECT] * 10


def test_exceptions_reach_the_caller(client):
    with pytest.raises(ZeroDivisionError):
        gramlearn.learn(SEEDS, dask_oracle(client, lambda text: 1 / 0))


def test_the_given_client_is_used_and_messages_come_back(client):
    # Only in a process of its own is there no default client.
    script = f"""
import distributed, gramlearn, gramlearn.dask
with distributed.Client({client.scheduler.address!r}, set_as_default=False) as client:
    oracle = gramlearn.dask.dask_oracle(client, gramlearn.rejects_by_raising(int, ValueError))
    print([answer.message[:15] for answer in gramlearn.ask_with_messages(oracle, ["1", "x"])])
"""
    environment = {**os.environ, "PYTHONPATH": str(BUILD / "python")}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed == "['', 'invalid literal']\n"
