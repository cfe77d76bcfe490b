from __future__ import annotations

import json
import logging
import os
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import AnyStr, Literal, TypeVar

from . import _core
from ._arguments import Path, check_counts, check_seconds, input_list, to_bytes, to_str
from ._errors import InputError
from ._grammar import Grammar
from ._oracles import Oracle, name_of, native_oracle

Result = TypeVar("Result")

_log = logging.getLogger("gramlearn")


@dataclass(frozen=True)
class Progress:
    """One point of a run. `precision` is that of the latest samples, if there are any."""

    phase: str
    queries: int
    seconds: float
    alternatives: int
    precision: float | None


@dataclass(frozen=True)
class Constraint:
    """A demand of the oracle that no context-free grammar expresses, with a pair of witnesses."""

    description: str
    accepted: bytes
    rejected: bytes


@dataclass(frozen=True)
class Stats:
    """The members of `gramlearn learn --stats`. `json` is the text of that file."""

    queries: int
    executions: int
    seconds: float
    stop: Literal["finished", "query_budget", "time_budget", "interrupted"]
    precision: float | None
    precision_samples: int
    recall: float | None
    recall_seeds: int
    warnings: list[str]
    rejected_seeds: list[int]
    timeouts: list[bytes] = field(repr=False)
    crashes: list[bytes] = field(repr=False)
    constraints: list[Constraint]
    phases: dict[str, int] = field(repr=False)
    curve: list[Progress] = field(repr=False)
    json: str = field(repr=False)
    rejected_seed_messages: list[str] = field(repr=False, default_factory=list)


@dataclass(frozen=True)
class Learned:
    grammar: Grammar
    stats: Stats


def learn(
    seeds: Iterable[AnyStr],
    oracle: Oracle[AnyStr],
    *,
    seed: int = 0,
    max_queries: int | None = None,
    max_seconds: float | None = None,
    start_from: Grammar | None = None,
    words: Iterable[str | bytes] = (),
    black_box: bool = False,
    store: Path | None = None,
    resume: bool = False,
    on_progress: Callable[[Progress], object] | None = None,
) -> Learned:
    """Learns a grammar of the inputs that `oracle` accepts, from a few examples of them.

    The oracle gets str if the seeds are str, and bytes if they are bytes. It receives thousands of
    generated inputs, so it must check them and not execute them. Its exceptions pass through.

    At a budget the best grammar so far is returned. Ctrl-C raises KeyboardInterrupt, with that
    result in the attribute `learned`. `start_from` continues from an earlier grammar, and `words`
    are keywords that the seeds may lack. `store` is a file for the answers, which `resume` reuses.
    `black_box` uses the oracle's verdicts alone, without its messages or its program's words.
    """
    encoded, as_str = input_list("seeds", seeds)
    check_counts(seed=seed, max_queries=max_queries)
    check_seconds(max_seconds=max_seconds)
    if resume and store is None:
        raise InputError("there is nothing to resume from; pass the earlier run's `store` too")
    listener = on_progress
    settings = SimpleNamespace(
        seed=seed,
        max_queries=max_queries,
        max_seconds=max_seconds,
        start_from=start_from._native if start_from else None,
        words=input_list("words", words)[0],
        store=None if store is None else os.fsencode(store),
        black_box=bool(black_box),
        resume=bool(resume),
        identity=f"Python {name_of(oracle)}",
        on_progress=(lambda *point: listener(Progress(*point))) if listener else None,
        on_notice=lambda text: _log.warning("%s", text.decode(errors="backslashreplace")),
    )
    grammar, stats, interrupt = _core.learn(encoded, native_oracle(oracle, as_str), settings)
    learned = unless_interrupted(Learned(Grammar._of(grammar), _read_stats(stats)), interrupt)
    _warn(learned.stats.warnings)
    return learned


def _warn(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(message, RuntimeWarning, stacklevel=3)


def unless_interrupted(result: Result, interrupt: BaseException | None) -> Result:
    if interrupt is None:
        return result
    setattr(interrupt, "learned", result)
    raise interrupt


def _read_stats(text: str) -> Stats:
    def input_of(stored: str | list[int]) -> bytes:
        return to_bytes(stored) if isinstance(stored, str) else bytes(stored)

    run = json.loads(text)
    plain = ("queries", "executions", "seconds", "stop", "precision", "precision_samples",
             "recall", "recall_seeds", "warnings")
    return Stats(
        **{name: run[name] for name in plain},
        rejected_seeds=[seed["index"] for seed in run["rejected_seeds"]],
        rejected_seed_messages=[
            to_str(input_of(seed.get("message", ""))) for seed in run["rejected_seeds"]
        ],
        timeouts=[input_of(stored) for stored in run["timeouts"]],
        crashes=[input_of(stored) for stored in run["crashes"]],
        constraints=[
            Constraint(
                input_of(item["description"]).decode(errors="backslashreplace"),
                input_of(item["accepted"]),
                input_of(item["rejected"]),
            )
            for item in run["constraints"]
        ],
        phases={cost["phase"]: cost["queries"] for cost in run["phases"]},
        curve=[Progress(**point) for point in run["curve"]],
        json=text,
    )


@dataclass(frozen=True)
class Score:
    """The measures of `gramlearn score`. Failures are listed shortest first."""

    precision: float
    recall: float
    f1: float
    rejection: float | None
    invalid_samples: list[bytes] = field(repr=False)
    unparsed_tests: list[bytes] = field(repr=False)
    timeouts: list[bytes] = field(repr=False)
    crashes: list[bytes] = field(repr=False)
    rejected_tests: list[int]
    warnings: list[str]


def score(
    grammar: Grammar,
    tests: Iterable[AnyStr],
    oracle: Oracle[AnyStr],
    *,
    samples: int = 1000,
    seed: int = 0,
    max_seconds: float | None = None,
) -> Score:
    """Measures `grammar` against the oracle, and against valid inputs that it has not seen.

    Tests that the oracle does not accept are left out; `rejected_tests` has their indices.
    """
    encoded, as_str = input_list("tests", tests)
    check_counts(samples=samples, seed=seed)
    check_seconds(max_seconds=max_seconds)
    asked = native_oracle(oracle, as_str)
    result = Score(**_core.score(grammar._native, encoded, asked, samples, seed, max_seconds))
    if result.rejected_tests:
        _warn([f"left out the tests that the oracle does not accept: {result.rejected_tests}"])
    _warn(result.warnings)
    return result


def read_inputs(path: Path, *more: Path) -> list[bytes]:
    """The inputs of folders, JSON lists of strings or single files, as `--seeds` reads them."""
    inputs, notes = _core.read_inputs([os.fsencode(each) for each in (path, *more)])
    _warn(map(os.fsdecode, notes))
    return inputs
