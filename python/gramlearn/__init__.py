"""Learns context-free grammars by asking a program which inputs it accepts.

    >>> import json, gramlearn
    >>> oracle = gramlearn.rejects_by_raising(json.loads, ValueError)
    >>> grammar = gramlearn.learn(['{"a": "x", "b": [1, true]}', "[[], {}]"], oracle).grammar
    >>> grammar.accepts('[{"b": 25}]')
    True
"""

from . import _core
from ._errors import Error, InputError, OracleError, ParseError
from ._exact import ExactlyLearned, SamplingTeacher, Teacher, learn_exactly
from ._grammar import Comparison, Grammar, Node, Witness, compare
from ._learn import Constraint, Learned, Progress, Score, Stats, learn, read_inputs, score
from ._oracles import (
    Answer,
    Batch,
    Command,
    Oracle,
    Verdict,
    ask,
    ask_with_messages,
    rejects_by_raising,
)

__version__ = _core.version

__all__ = [
    "Answer",
    "Batch",
    "Command",
    "Comparison",
    "Constraint",
    "Error",
    "ExactlyLearned",
    "Grammar",
    "InputError",
    "Learned",
    "Node",
    "Oracle",
    "OracleError",
    "ParseError",
    "Progress",
    "SamplingTeacher",
    "Score",
    "Stats",
    "Teacher",
    "Verdict",
    "Witness",
    "ask",
    "ask_with_messages",
    "compare",
    "learn",
    "learn_exactly",
    "read_inputs",
    "rejects_by_raising",
    "score",
]
