class Error(Exception):
    """The base of gramlearn's exceptions. The message gives the place, the cause and a remedy."""


class InputError(Error, ValueError):
    """A file, grammar, seed or option that cannot be used."""


class OracleError(Error):
    """An oracle or teacher that cannot be run, or whose answers cannot be learned from."""


class ParseError(Error, ValueError):
    """A text that the grammar rejects. Up to `offset` it could still have become a sentence."""

    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message, offset)
        self.offset = offset

    def __str__(self) -> str:
        return str(self.args[0])
