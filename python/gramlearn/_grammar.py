from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, AnyStr, Generic, Literal

from . import _core
from ._arguments import Path, check_counts, check_seconds, to_bytes, to_str
from ._errors import InputError, ParseError

if TYPE_CHECKING:
    from ._learn import Stats


class Grammar:
    """An immutable context-free grammar. `Grammar(text)` reads EBNF, and `str` writes it."""

    def __init__(self, ebnf: str) -> None:
        self._native = _core.read_ebnf(to_bytes(ebnf))

    @classmethod
    def _of(cls, native: _core.Grammar) -> Grammar:
        grammar = cls.__new__(cls)
        grammar._native = native
        return grammar

    @classmethod
    def load(cls, path: Path) -> Grammar:
        """Reads any grammar file that the command line reads; the extension gives the format."""
        return cls._of(_core.load_grammar(os.fsencode(path)))

    def save(self, path: Path) -> None:
        """Writes atomically: plain JSON for the extension .json, otherwise EBNF."""
        _core.save_grammar(self._native, os.fsencode(path))

    @cached_property
    def rules(self) -> tuple[str, ...]:
        """The names of the rules. The first is the start."""
        return tuple(self._native.rule_names())

    def accepts(
        self, text: str | bytes, rule: str | None = None, *, max_seconds: float | None = None
    ) -> bool:
        """Whether the start, or the named rule, derives `text`."""
        return self._run_parser(text, rule, max_seconds, derivation=False).accepted

    def parse(
        self, text: AnyStr, rule: str | None = None, *, max_seconds: float | None = None
    ) -> Node[AnyStr]:
        """One derivation of `text`. Raises ParseError if there is none."""
        result = self._run_parser(text, rule, max_seconds, derivation=True)
        if not result.accepted:
            offset = result.error_offset
            raise ParseError(result.describe(to_bytes(text), len(to_bytes(text[:offset]))), offset)
        return Node(_Tree(self.rules, text, result), 0, self._rule_index(rule), 0, len(text))

    def generate(
        self,
        count: int,
        *,
        seed: int = 0,
        max_bytes: int = 1000,
        cover: bool = False,
        invalid: bool = False,
        max_seconds: float | None = None,
    ) -> list[str]:
        """`count` distinct sentences, or fewer if no more are found within `max_seconds`.

        `cover` goes on until every alternative has been used. `invalid` gives near misses instead:
        sentences with one small edit, which the grammar rejects.
        """
        inputs = self.generate_bytes(
            count, seed=seed, max_bytes=max_bytes, cover=cover, invalid=invalid,
            max_seconds=max_seconds,
        )
        return [to_str(data) for data in inputs]

    def generate_bytes(
        self,
        count: int,
        *,
        seed: int = 0,
        max_bytes: int = 1000,
        cover: bool = False,
        invalid: bool = False,
        max_seconds: float | None = None,
    ) -> list[bytes]:
        """As `generate`, with the exact bytes."""
        check_counts(count=count, seed=seed, max_bytes=max_bytes)
        check_seconds(max_seconds=max_seconds)
        return _core.generate(self._native, count, seed, max_bytes, cover, invalid, max_seconds)

    def export(
        self,
        to: str,
        *,
        alphabet: Literal["all", "unicode", "ascii"] = "all",
        name: str = "Learned",
        max_seconds: float | None = None,
    ) -> str:
        """The grammar for another tool, as `gramlearn export --to` writes it."""
        check_seconds(max_seconds=max_seconds)
        return _core.export(self._native, to, alphabet, name, max_seconds)

    def report(
        self,
        title: str = "Grammar",
        stats: Stats | None = None,
        *,
        max_seconds: float | None = None,
    ) -> str:
        """The HTML page that `gramlearn report` writes. `stats` must be this grammar's."""
        check_seconds(max_seconds=max_seconds)
        run = stats.json if stats else None
        return _core.report(self._native, to_bytes(title), run, max_seconds)

    def __str__(self) -> str:
        return _core.write_ebnf(self._native)

    def __repr__(self) -> str:
        return f"<Grammar of {len(self.rules)} rules, starting at {self.rules[0]!r}>"

    def __eq__(self, other: object) -> bool:
        """Whether the rules are the same. For languages, see `compare`."""
        return isinstance(other, Grammar) and self._native.equals(other._native)

    def __hash__(self) -> int:
        return hash(self.rules)

    def __reduce__(self) -> tuple[Callable[[str], Grammar], tuple[str]]:
        return Grammar, (str(self),)

    @cached_property
    def _parser(self) -> _core.Parser:
        return _core.Parser(self._native)

    @cached_property
    def _rule_indices(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.rules)}

    def _rule_index(self, rule: str | None) -> int:
        if rule is None:
            return 0
        if rule not in self._rule_indices:
            raise InputError(f"the grammar has no rule {rule!r}; its `rules` lists the names")
        return self._rule_indices[rule]

    def _run_parser(
        self, text: str | bytes, rule: str | None, max_seconds: float | None, derivation: bool
    ) -> _core.ParseResult:
        if not isinstance(text, str | bytes):
            raise TypeError(f"the text must be str or bytes, not {type(text).__name__}")
        if max_seconds is not None:
            check_seconds(max_seconds=max_seconds)
        return self._parser.parse(text, self._rule_index(rule), derivation, max_seconds)


@dataclass(frozen=True)
class _Tree(Generic[AnyStr]):
    rules: tuple[str, ...]
    text: AnyStr
    result: _core.ParseResult


class Node(Generic[AnyStr]):
    """One use of `rule` in a derivation, covering `begin` to `end` of the parsed text.

    Nodes are made as they are visited, so a large tree costs only what is looked at.
    """

    __slots__ = ("_tree", "_index", "rule", "begin", "end")

    def __init__(self, tree: _Tree[AnyStr], index: int, rule: int, begin: int, end: int) -> None:
        self._tree: _Tree[AnyStr] = tree
        self._index = index
        self.rule = tree.rules[rule]
        self.begin = begin
        self.end = end

    @property
    def text(self) -> AnyStr:
        return self._tree.text[self.begin:self.end]

    @property
    def children(self) -> list[Node[AnyStr]]:
        """The rules used directly, in order. Terminals have no node."""
        return list(self._below(at_any_depth=False))

    def walk(self) -> Iterator[Node[AnyStr]]:
        """This node and all below it, parents first."""
        yield self
        yield from self._below(at_any_depth=True)

    def _below(self, at_any_depth: bool) -> Iterator[Node[AnyStr]]:
        tree = self._tree
        found = tree.result.below(self._index, len(tree.rules), at_any_depth)
        for index, rule, begin, end in found:
            yield Node(tree, index, rule, begin, end)

    def __repr__(self) -> str:
        return f"<Node {self.rule} {self.begin}:{self.end}>"


@dataclass(frozen=True)
class Witness:
    """A string that exactly one of two grammars derives."""

    text: str
    in_first: bool
    shortest: bool


@dataclass(frozen=True)
class Comparison:
    """Equivalence is undecidable: without a witness, `checked` says all that is known."""

    witness: Witness | None
    agree_below: int
    checked: str


def compare(
    first: Grammar,
    second: Grammar,
    *,
    tokens: bool = False,
    max_length: int = 16,
    samples: int = 1000,
    seed: int = 0,
    max_seconds: float | None = None,
) -> Comparison:
    """Looks for a difference: exhaustively up to a length, then by sampling far beyond it.

    With `tokens` every quoted literal is one letter, and a witness has spaces between them.
    """
    check_counts(max_length=max_length, samples=samples, seed=seed)
    check_seconds(max_seconds=max_seconds)
    found = _core.compare(
        first._native, second._native, tokens, max_length, samples, seed, max_seconds
    )
    witness = found.pop("witness")
    return Comparison(Witness(*witness) if witness else None, **found)
