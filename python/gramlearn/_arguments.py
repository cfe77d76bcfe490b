"""Checks and conversions for what users pass in.

A byte that is not valid UTF-8 is the character U+DC00 + byte. That is the library's convention
and Python's "surrogateescape" too, so any input survives being a str.
"""

import os
from collections.abc import Iterable

from ._errors import InputError

Path = str | os.PathLike[str]


def to_bytes(text: str | bytes) -> bytes:
    if isinstance(text, str):
        return text.encode("utf-8", "surrogateescape")
    if isinstance(text, bytes):
        return text
    raise TypeError(f"an input must be str or bytes, not {type(text).__name__}")


def to_str(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def input_list(name: str, inputs: Iterable[str | bytes]) -> tuple[list[bytes], bool]:
    """The inputs as bytes, and whether they were given as str."""
    if isinstance(inputs, str | bytes | os.PathLike):
        raise TypeError(
            f"{name} must be a list of inputs; for a folder, pass gramlearn.read_inputs(path)"
        )
    given = list(inputs)
    encoded = [to_bytes(text) for text in given]
    kinds = {isinstance(text, str) for text in given}
    if len(kinds) > 1:
        raise TypeError(f"{name} must be all str or all bytes")
    return encoded, True in kinds


def check_counts(**counts: int | None) -> None:
    for name, count in counts.items():
        if count is not None and not (isinstance(count, int) and 0 <= count < 2**64):
            raise InputError(f"{name} must be a whole number, 0 or more, not {count!r}")


def check_seconds(**times: float | None) -> None:
    for name, seconds in times.items():
        if seconds is not None and not (isinstance(seconds, int | float) and seconds >= 0):
            raise InputError(f"{name} must be a number of seconds, 0 or more, not {seconds!r}")
