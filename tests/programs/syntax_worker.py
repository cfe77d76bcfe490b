"""A worker for `--driver lines` that checks the syntax of "python" or "sql", and runs neither."""

import ast
import re
import sqlite3
import sys
import warnings

# Each of these ends the parse, and leaves the rest of the statement unread.
SQL_SYNTAX = re.compile("syntax error|incomplete input|unrecognized token|one statement|null char"
                        "|JOIN clause is required")
NO_STATEMENT = re.compile(r"(?:[ \t\n\f\r;]|--[^\n\0]*+|/\*(?:[^*\0]|\*(?!/))*+\*/)*+")


def check_python(text: str) -> None:
    ast.parse(text)


def check_sql(text: str) -> None:
    begin = 0
    for semicolon in re.finditer(";", text):
        if sqlite3.complete_statement(text[begin:semicolon.end()]):
            check_statement(text[begin:semicolon.end()])
            begin = semicolon.end()
    check_statement(text[begin:])


def check_statement(text: str) -> None:
    """Other errors, such as a missing table, come only after the statement has been parsed."""
    if NO_STATEMENT.fullmatch(text):
        return
    try:
        database.execute("EXPLAIN " + text)
    except (sqlite3.Error, sqlite3.Warning) as error:
        if SQL_SYNTAX.search(str(error)):
            raise SyntaxError(error) from error


warnings.simplefilter("ignore")
database = sqlite3.connect(":memory:")
# Some pragmas take effect even under EXPLAIN.
database.set_authorizer(
    lambda action, *_: sqlite3.SQLITE_IGNORE if action == sqlite3.SQLITE_PRAGMA else 0)
check = {"python": check_python, "sql": check_sql}[sys.argv[1]]
requests = sys.stdin.buffer
print("ready", flush=True)
while count := requests.readline():
    for _ in range(int(count)):
        try:
            check(requests.read(int(requests.readline())).decode())
            print("accept")
        except (SyntaxError, ValueError) as error:
            print("reject", ascii(str(error))[1:-1].replace("\\", r"\\"))
    sys.stdout.flush()
