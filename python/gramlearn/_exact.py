import abc
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from types import SimpleNamespace
from typing import Any, AnyStr, Generic, Literal

from . import _core
from ._arguments import check_counts, check_seconds, input_list, to_bytes
from ._errors import InputError, OracleError
from ._grammar import Grammar
from ._learn import unless_interrupted
from ._oracles import Oracle, native_oracle


class Teacher(abc.ABC):
    """Knows a language and answers questions about it.

    `alphabet` is a str of characters, or a list of tokens; words then have a space between tokens.
    Only Angluin's learner asks about `nonterminals` other than the first, the start. `k` is the
    most nonterminals in one right side of the hidden grammar, if that is known.
    """

    alphabet: str | Sequence[str]
    nonterminals: Sequence[str] = ("start",)
    k: int | None = None

    @abc.abstractmethod
    def member(self, word: str, nonterminal: str) -> bool:
        """Whether `nonterminal` derives `word`."""

    @abc.abstractmethod
    def counterexample(self, hypothesis: Grammar) -> str | tuple[str, str] | None:
        """A word on which `hypothesis` is wrong, or None to accept it.

        Under `full_equivalence` a pair (word, nonterminal) faults another nonterminal.
        """

    def _member(self, word: str, nonterminal: int) -> bool:
        answer = self.member(word, self.nonterminals[nonterminal])
        if not isinstance(answer, bool):
            raise TypeError(f"member answered {answer!r:.60}; it must answer True or False")
        return answer

    def _counterexample(self, hypothesis: _core.Grammar) -> tuple[str, int] | None:
        answer = self.counterexample(Grammar._of(hypothesis))
        match answer:
            case None:
                return None
            case str(word):
                return word, 0
            case (str(word), name) if name in self.nonterminals:
                return word, self.nonterminals.index(name)
        raise OracleError(
            f"counterexample answered {answer!r:.60}; it must answer None, a str, "
            "or a str and one of the teacher's nonterminals"
        )


@dataclass(frozen=True)
class SamplingTeacher(Generic[AnyStr]):
    """A teacher made from an oracle, over the characters of `seeds`.

    It tests a hypothesis on the seeds and on random draws. With confidence 1 - delta, an accepted
    one errs on at most a share epsilon of them. For Angluin's learner, `contexts` maps each further
    nonterminal to (before, after): it derives w if the oracle accepts before + w + after.
    """

    seeds: Iterable[AnyStr]
    oracle: Oracle[AnyStr]
    _: KW_ONLY
    contexts: Mapping[str, tuple[AnyStr, AnyStr]] = field(default_factory=dict)
    epsilon: float = 0.01
    delta: float = 0.01
    seed: int = 0

    def _contexts(self) -> list[tuple[str, bytes, bytes]]:
        return [
            (name, to_bytes(before), to_bytes(after))
            for name, (before, after) in self.contexts.items()
        ]


@dataclass(frozen=True)
class ExactlyLearned:
    """If `finished`, `explanation` says what the teacher checked; else why the run stopped."""

    grammar: Grammar
    finished: bool
    explanation: str
    queries: int
    equivalence_queries: int
    positive_counterexamples: int
    negative_counterexamples: int
    seconds: float


def learn_exactly(
    teacher: Teacher | SamplingTeacher[Any] | Grammar,
    algorithm: Literal["angluin", "yokomori"] = "angluin",
    *,
    k: int | None = None,
    as_published: bool = False,
    one_nonterminal: bool = False,
    full_equivalence: bool = False,
    tokens: bool = False,
    max_queries: int | None = None,
    max_seconds: float | None = None,
    trace: Callable[[str], object] | None = None,
) -> ExactlyLearned:
    """Runs Angluin's or Yokomori's learner. At a limit it returns the last hypothesis.

    `tokens` makes every quoted literal of a Grammar teacher one letter. `trace` receives a line for
    each query, counterexample and rule change. Ctrl-C behaves as in `learn`.
    """
    if algorithm not in ("angluin", "yokomori"):
        raise InputError(f"there is no algorithm {algorithm!r}; choose 'angluin' or 'yokomori'")
    if tokens and not isinstance(teacher, Grammar):
        raise InputError("tokens is for a Grammar teacher; a Teacher lists them in its alphabet")
    check_counts(k=k, max_queries=max_queries)
    check_seconds(max_seconds=max_seconds)
    settings = SimpleNamespace(
        yokomori=algorithm == "yokomori",
        k=k,
        as_published=as_published,
        one_nonterminal=one_nonterminal,
        full_equivalence=full_equivalence,
        max_queries=max_queries,
        max_seconds=max_seconds,
        trace=trace,
    )
    if isinstance(teacher, Grammar):
        outcome = _core.learn_from_grammar(teacher._native, tokens, settings)
    elif isinstance(teacher, SamplingTeacher):
        seeds, as_str = input_list("seeds", teacher.seeds)
        oracle = native_oracle(teacher.oracle, as_str)
        outcome = _core.learn_from_sampling(oracle, seeds, teacher, settings)
    elif isinstance(teacher, Teacher):
        outcome = _core.learn_from_teacher(teacher, settings)
    else:
        raise TypeError(
            "the teacher must be a gramlearn.Teacher, a SamplingTeacher or a Grammar, "
            f"not {type(teacher).__name__}"
        )
    grammar, fields, interrupt = outcome
    return unless_interrupted(ExactlyLearned(Grammar._of(grammar), **fields), interrupt)
