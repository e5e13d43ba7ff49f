"""Reads the text of a query. `compiler.py` gives it meaning."""

import re
from dataclasses import dataclass

import pyarrow as pa

from partwise.models.text.scanner import QUANTITY, scan
from partwise.schemas.errors import InputError

MAX_LENGTH = 500
MAX_DEPTH = 12
MAX_PIECES = 40
FILTERS = ("category", "maker", "pn", "concept")

# A quotation mark after a digit is inches, unless it closes a phrase.
_LEXEME = re.compile(
    rf"""\s*(?P<all>(?P<bracket>[()]) | (?P<filter>(?i:{"|".join(FILTERS)}):|@)?
         (?: ["“](?P<quoted>[^"“”]*)(?P<closed>["”])? | (?P<bare>(?:[^\s()"“”]|(?<=\d)["”])+) )
         | (?P<stray>”))""",
    re.VERBOSE,
)


class QueryError(InputError):
    """A query that cannot be run. The message shows it, with a mark under the place."""

    def __init__(self, problem: str, query: str, position: int) -> None:
        start = max(0, position - 50)
        shown = "".join(each if each.isprintable() else " " for each in query[start : start + 76])
        super().__init__(f"{problem}\n  {shown}\n  {' ' * (position - start)}^")
        self.problem, self.position = problem, position


@dataclass(frozen=True)
class Piece:
    """A word, a size, a phrase or a filter."""

    text: str
    start: int
    quoted: bool = False
    filter: str | None = None


@dataclass(frozen=True)
class Operation:
    operator: str
    """AND, OR or NOT."""
    operands: tuple["Piece | Operation", ...]


Syntax = Piece | Operation


def parse(query: str) -> Syntax:
    """NOT binds tightest, then AND, which may be left out, then OR."""
    if len(query) > MAX_LENGTH:
        raise QueryError(f"A query may have {MAX_LENGTH} characters.", query, MAX_LENGTH)
    if unreadable := re.search("[\0\ud800-\udfff]", query):
        raise QueryError("This character is not text.", query, unreadable.start())
    return _Parser(query).whole()


class _Parser:
    def __init__(self, query: str) -> None:
        self._query = query
        self._lexemes = _lexemes(query)[::-1]

    def whole(self) -> Syntax:
        tree = self._either(0)
        if self._next() == ")":
            raise self._error("This bracket closes nothing.")
        return tree

    def _next(self) -> str:
        return self._lexemes[-1][0]

    def _error(self, problem: str) -> QueryError:
        return QueryError(problem, self._query, self._lexemes[-1][1].start)

    def _either(self, depth: int) -> Syntax:
        operands = [self._all(depth)]
        while self._next() == "OR":
            self._lexemes.pop()
            operands.append(self._all(depth))
        return Operation("OR", tuple(operands)) if operands[1:] else operands[0]

    def _all(self, depth: int) -> Syntax:
        operands = [self._one(depth)]
        while self._next() not in ("OR", ")", "end"):
            if self._next() == "AND":
                self._lexemes.pop()
            operands.append(self._one(depth))
        return Operation("AND", tuple(operands)) if operands[1:] else operands[0]

    def _one(self, depth: int) -> Syntax:
        if depth > MAX_DEPTH:
            raise self._error(f"A query may be nested {MAX_DEPTH} deep.")
        if self._next() not in ("piece", "NOT", "("):
            raise self._error("A word is needed here.")
        kind, piece = self._lexemes.pop()
        if kind == "piece":
            return piece
        if kind == "NOT":
            return Operation("NOT", (self._one(depth + 1),))
        inner = self._either(depth + 1)
        if self._lexemes.pop()[0] != ")":
            raise QueryError("This bracket is never closed.", self._query, piece.start)
        return inner


def _lexemes(query: str) -> list[tuple[str, Piece]]:
    """Each is an operator, a bracket, a `piece` or the `end`."""
    inside_size = _inside_sizes(query)
    found: list[tuple[str, Piece]] = []
    for match in _LEXEME.finditer(query):
        start, bare = match.start("all"), match["bare"]
        if match["stray"] or (match["quoted"] is not None and not match["closed"]):
            raise QueryError("This quotation mark has no partner.", query, start)
        name = {"@": "concept"}.get(match["filter"], (match["filter"] or "").lower()[:-1]) or None
        piece = Piece(bare or match["quoted"] or "", start, bare is None, name)
        last_kind, last = found[-1] if found else ("", piece)
        if match["bracket"]:
            found.append((match["bracket"], piece))
        elif name or piece.quoted:
            found.append(("piece", piece))
        elif bare.lower().removesuffix(":") in FILTERS and bare.endswith(":"):
            raise QueryError("A value is needed straight after the colon.", query, match.end())
        elif start in inside_size and last_kind == "piece" and not (last.quoted or last.filter):
            found[-1] = ("piece", Piece(query[last.start : match.end()], last.start))
        elif _is_operator(bare, last_kind, query[match.end() :].strip()):
            found.append((bare.upper(), piece))
        elif any(map(str.isalnum, bare)):
            found.append(("piece", piece))
    pieces = [piece for kind, piece in found if kind == "piece"]
    if len(pieces) > MAX_PIECES:
        raise QueryError(f"A query may have {MAX_PIECES} terms.", query, pieces[MAX_PIECES].start)
    return [*found, ("end", Piece("", len(query)))]


def _is_operator(word: str, last_kind: str, rest: str) -> bool:
    """In lower case only where it could hardly be a word: `not working` is two words."""
    if word in ("and", "or"):
        return last_kind in ("piece", ")") and bool(rest)
    return word in ("AND", "OR", "NOT") or (word == "not" and last_kind in ("AND", "OR"))


def _inside_sizes(query: str) -> set[int]:
    """The positions within sizes such as `4.7 k Ohm`, which no space divides."""
    data, tokens = query.encode(), scan([pa.array([query], pa.string())]).tokens
    return {
        position
        for token in tokens[tokens["kind"] == QUANTITY]
        for position in range(
            len(data[: token["start"]].decode()) + 1, len(data[: token["end"]].decode())
        )
    }
