import enum
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, AnyStr, Generic, Literal, TypeAlias

from . import _core
from ._arguments import Path, check_counts, check_seconds, input_list, to_bytes, to_str


class Verdict(enum.Enum):
    """An oracle's answer. True and False stand for the first two."""

    ACCEPT = 0
    REJECT = 1
    TIMEOUT = 2
    CRASH = 3

    def __bool__(self) -> bool:
        return self is Verdict.ACCEPT


@dataclass(frozen=True)
class Answer:
    """A verdict with what the oracle said about the input, such as a parser's error."""

    verdict: Verdict
    message: str = ""

    def __bool__(self) -> bool:
        return bool(self.verdict)


@dataclass(frozen=True)
class Batch(Generic[AnyStr]):
    """An oracle that answers a list of inputs at once, in order. Works as a decorator.

    `name` marks its answers in a store; the default is the name of the function.
    """

    function: Callable[[list[AnyStr]], Iterable[bool | Verdict | Answer]]
    name: str | None = None


@dataclass(frozen=True)
class Command:
    """A program as the oracle. Exit status 0 accepts.

    "@@" in an argument stands for the input's file; without it the input arrives on standard
    input. One string is split into words as a shell would. `jobs` defaults to the cores, `timeout`
    limits one run, and `suffix` ends the name of the input's file; `input_name` is its whole name.
    `reject_if` and `accept_if` are RE2 patterns that judge by the program's output.
    """

    args: str | Sequence[Path]
    _: KW_ONLY
    driver: Literal["auto", "spawn", "fork", "lines", "harness"] = "auto"
    jobs: int | None = None
    timeout: float = 5
    suffix: str = ""
    input_name: str | None = None
    accept_if: str | None = None
    reject_if: str | None = None

    def __post_init__(self) -> None:
        check_counts(jobs=self.jobs)
        check_seconds(timeout=self.timeout)
        for name in ("input_name", "accept_if", "reject_if"):
            if not isinstance(value := getattr(self, name), str | None):
                raise TypeError(f"{name} must be a str, not {type(value).__name__}")

    def _words(self) -> list[bytes]:
        if isinstance(self.args, str):
            return _core.split_command(os.fsencode(self.args))
        return [os.fsencode(word) for word in self.args]

    def _texts(self) -> tuple[bytes | None, ...]:
        texts = (self.input_name, self.accept_if, self.reject_if)
        return tuple(None if text is None else to_bytes(text) for text in texts)


Oracle: TypeAlias = Callable[[AnyStr], bool | Verdict | Answer] | Batch[AnyStr] | Command


@dataclass(frozen=True)
class _RaisingParser:
    parser: Callable[[Any], object]
    errors: tuple[type[Exception], ...]

    def __call__(self, text: Any) -> bool:
        return bool(self.answer(text))

    def answer(self, text: Any) -> Answer:
        try:
            self.parser(text)
        except self.errors as error:
            return Answer(Verdict.REJECT, str(error))
        return Answer(Verdict.ACCEPT)


def rejects_by_raising(
    parser: Callable[[AnyStr], object], *errors: type[Exception]
) -> Callable[[AnyStr], bool]:
    """An oracle that accepts what `parser` returns from, and rejects where it raises `errors`.

    The exception's text is the message.
    """
    if not errors:
        raise TypeError("name the exceptions that mean rejection, such as ValueError")
    return _RaisingParser(parser, errors)


def name_of(oracle: object) -> str:
    """What tells the answers of one oracle from another's in a store."""
    if isinstance(oracle, Command):
        any_texts = any(text is not None for text in oracle._texts())
        return repr(oracle._words()) + (repr(oracle._texts()) if any_texts else "")
    if isinstance(oracle, _RaisingParser):
        return f"{__name__}.rejects_by_raising.<locals>.accepts({name_of(oracle.parser)})"
    if isinstance(oracle, Batch):
        return oracle.name or name_of(oracle.function)
    named: Any = oracle if hasattr(oracle, "__qualname__") else type(oracle)
    return f"{getattr(named, '__module__', '')}.{named.__qualname__}"


def ask(oracle: Oracle[AnyStr], inputs: Iterable[AnyStr]) -> list[Verdict]:
    """The oracle's verdict on each input."""
    return [answer.verdict for answer in ask_with_messages(oracle, inputs)]


def ask_with_messages(oracle: Oracle[AnyStr], inputs: Iterable[AnyStr]) -> list[Answer]:
    """The oracle's verdict on each input, with the start of its message."""
    encoded, as_str = input_list("inputs", inputs)
    answers = _core.ask(native_oracle(oracle, as_str), encoded)
    return [Answer(Verdict(number), to_str(message)) for number, message in answers]


def _message_bytes(message: str) -> bytes:
    try:
        return to_bytes(message)
    except UnicodeEncodeError:  # a parser may quote a surrogate that it decoded
        return message.encode(errors="backslashreplace")


def _native_answer(answer: object) -> tuple[int, bytes]:
    # No truth testing: it would misread an exit status of 0, or a parser that returns [].
    if answer is True:
        return 0, b""
    if answer is False:
        return 1, b""
    if isinstance(answer, Verdict):
        return answer.value, b""
    if isinstance(answer, Answer):
        number = _native_answer(answer.verdict)[0]
        told = Verdict(number) in (Verdict.REJECT, Verdict.CRASH)
        return number, _message_bytes(answer.message) if told else b""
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
    asked = oracle.answer if isinstance(oracle, _RaisingParser) else oracle

    def answer(inputs: list[bytes]) -> Iterable[tuple[int, bytes]]:
        given: Iterable[Any] = map(to_str, inputs) if as_str else inputs
        if isinstance(asked, Batch):
            return map(_native_answer, asked.function(list(given)))
        return (_native_answer(asked(text)) for text in given)

    return answer
