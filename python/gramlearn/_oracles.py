import enum
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, AnyStr, Generic, Literal, TypeAlias

from . import _core
from ._arguments import Path, check_counts, check_seconds, input_list, to_str


class Verdict(enum.Enum):
    """An oracle's answer. True and False stand for the first two."""

    ACCEPT = 0
    REJECT = 1
    TIMEOUT = 2
    CRASH = 3

    def __bool__(self) -> bool:
        return self is Verdict.ACCEPT


@dataclass(frozen=True)
class Batch(Generic[AnyStr]):
    """An oracle that answers a list of inputs at once, in order. Works as a decorator.

    `name` marks its answers in a store; the default is the name of the function.
    """

    function: Callable[[list[AnyStr]], Iterable[bool | Verdict]]
    name: str | None = None


@dataclass(frozen=True)
class Command:
    """A program as the oracle. Exit status 0 accepts.

    "@@" in an argument stands for the input's file; without it the input arrives on standard
    input. One string is split into words as a shell would. `jobs` defaults to the cores, `timeout`
    limits one run, and `suffix` ends the name of the input's file.
    """

    args: str | Sequence[Path]
    _: KW_ONLY
    driver: Literal["auto", "spawn", "fork", "lines", "harness"] = "auto"
    jobs: int | None = None
    timeout: float = 5
    suffix: str = ""

    def __post_init__(self) -> None:
        check_counts(jobs=self.jobs)
        check_seconds(timeout=self.timeout)

    def _words(self) -> list[bytes]:
        if isinstance(self.args, str):
            return _core.split_command(os.fsencode(self.args))
        return [os.fsencode(word) for word in self.args]


Oracle: TypeAlias = Callable[[AnyStr], bool | Verdict] | Batch[AnyStr] | Command


def rejects_by_raising(
    parser: Callable[[AnyStr], object], *errors: type[Exception]
) -> Callable[[AnyStr], bool]:
    """An oracle that accepts what `parser` returns from, and rejects where it raises `errors`."""
    if not errors:
        raise TypeError("name the exceptions that mean rejection, such as ValueError")

    def accepts(text: AnyStr) -> bool:
        try:
            parser(text)
        except errors:
            return False
        return True

    accepts.__qualname__ += f"({name_of(parser)})"
    return accepts


def name_of(oracle: object) -> str:
    """What tells the answers of one oracle from another's in a store."""
    if isinstance(oracle, Command):
        return repr(oracle._words())
    if isinstance(oracle, Batch):
        return oracle.name or name_of(oracle.function)
    named: Any = oracle if hasattr(oracle, "__qualname__") else type(oracle)
    return f"{getattr(named, '__module__', '')}.{named.__qualname__}"


def ask(oracle: Oracle[AnyStr], inputs: Iterable[AnyStr]) -> list[Verdict]:
    """The oracle's verdict on each input."""
    encoded, as_str = input_list("inputs", inputs)
    return [Verdict(number) for number in _core.ask(native_oracle(oracle, as_str), encoded)]


def _verdict_number(answer: object) -> int:
    # No truth testing: it would misread an exit status of 0, or a parser that returns [].
    if answer is True:
        return 0
    if answer is False:
        return 1
    if isinstance(answer, Verdict):
        return answer.value
    raise TypeError(
        f"the oracle answered {answer!r:.60}; it must answer True, False or a Verdict. "
        "For a parser that raises on bad input, use gramlearn.rejects_by_raising"
    )


def native_oracle(oracle: Oracle[Any], as_str: bool) -> object:
    """The form that the extension module takes."""
    if isinstance(oracle, Command):
        return oracle
    if not isinstance(oracle, Batch) and not callable(oracle):
        raise TypeError(
            "the oracle must be a function, a gramlearn.Batch or a gramlearn.Command, "
            f"not {type(oracle).__name__}"
        )
    asked = oracle

    def answer(inputs: list[bytes]) -> Iterable[int]:
        given: Iterable[Any] = map(to_str, inputs) if as_str else inputs
        if isinstance(asked, Batch):
            return map(_verdict_number, asked.function(list(given)))
        return (_verdict_number(asked(text)) for text in given)

    return answer
