"""Spreads a slow oracle over the workers of a Dask cluster, which need gramlearn installed."""

import dataclasses
from typing import Any, AnyStr

from distributed import Client, KilledWorker

from ._oracles import Answer, Batch, Command, Oracle, Verdict, ask_with_messages, name_of

# Several tasks for each thread even out slow inputs, and bound the work that a lost worker takes.
_TASKS_PER_THREAD = 4


def dask_oracle(client: Client, oracle: Oracle[AnyStr]) -> Batch[AnyStr]:
    """An oracle that asks `oracle` on the workers of `client`.

    The work of a lost worker is redone elsewhere. An input that keeps killing workers even when
    it runs alone gets Verdict.CRASH. Exceptions of the oracle reach the caller.
    """
    if isinstance(oracle, Command):
        # The cluster supplies the parallelism, and a task is too short to repay a fork server.
        driver = "spawn" if oracle.driver == "auto" else oracle.driver
        oracle = dataclasses.replace(oracle, driver=driver, jobs=oracle.jobs or 1)
    return Batch(_Cluster(client, oracle).ask, name_of(oracle))


@dataclasses.dataclass(frozen=True)
class _Cluster:
    client: Client
    oracle: Oracle[Any]

    def ask(self, inputs: list[Any]) -> list[Answer]:
        threads = max(sum(self.client.nthreads().values()), 1)
        size = len(inputs) // (threads * _TASKS_PER_THREAD) + 1
        parts = [inputs[start:start + size] for start in range(0, len(inputs), size)]
        futures = [self._submit(part) for part in parts]
        try:
            # All must end first: Dask blames every task on a dying worker, the innocent too.
            # distributed.wait would look for a default client.
            for future in futures:
                future.exception()
            return [
                answer
                for part, future in zip(parts, futures)
                for answer in _answers(future) or self._ask_alone(part)
            ]
        except BaseException:
            self.client.cancel(futures)
            raise

    def _ask_alone(self, part: list[Any]) -> list[Answer]:
        """Halves `part`, with one task running at a time, to find the inputs that kill workers."""
        if answers := _answers(self._submit(part)):
            return answers
        if len(part) == 1:
            return [Answer(Verdict.CRASH)]
        middle = len(part) // 2
        return self._ask_alone(part[:middle]) + self._ask_alone(part[middle:])

    def _submit(self, part: list[Any]) -> Any:
        # In an object, since Dask searches list arguments for its own keys. Not pure, since a
        # learner repeats questions on purpose to see whether the answers change.
        return self.client.submit(_Task(self.oracle, part), pure=False)


@dataclasses.dataclass(frozen=True)
class _Task:
    oracle: Oracle[Any]
    inputs: list[Any]

    def __call__(self) -> list[Answer]:
        return ask_with_messages(self.oracle, self.inputs)


def _answers(future: Any) -> list[Answer] | None:
    try:
        return list(future.result())
    except KilledWorker:
        return None
