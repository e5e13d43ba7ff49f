"""The one query compiler: text in, a Boolean tree of weighted terms out."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import pyarrow as pa

from partwise.models.search.syntax import Piece, QueryError, Syntax, parse
from partwise.models.search.terms import forms_of, is_word, stem
from partwise.models.search.thesaurus import Thesaurus
from partwise.models.search.tree import (
    AllOf,
    AnyOf,
    Identifier,
    InCategory,
    Node,
    Not,
    PartNumber,
    Query,
    Term,
    Words,
)
from partwise.models.text.scanner import QUANTITY, scan
from partwise.schemas.parts import field_name
from partwise.schemas.taxonomy import split_path

CONCEPT_MEMBER = 0.85
"""A word belongs to a concept when their cosine is at least this."""
_CONCEPT_NEIGHBOUR = 0.5
_MOST_NEIGHBOURS = 30
_USES_TO_JOIN_A_CONCEPT = 20
_REWORDED = 0.9


def compile_query(
    text: str,
    thesaurus: Thesaurus,
    categories: Mapping[str, Sequence[str]],
    alternative: Callable[[Piece], Node] | None = None,
) -> Query:
    """`categories` gives the path of each category id. Raises `QueryError`.

    `alternative` gives another way for each term to hold.
    """
    compiler = _Compiler(text, thesaurus, categories, alternative)
    tree = compiler.node(parse(text), 1)
    if 1 not in compiler.signs.values():
        return Query(tree)
    vector = [
        (compiler.concept(name, _CONCEPT_NEIGHBOUR), compiler.signs.get(name, 0))
        for name in compiler.concepts
    ]
    return Query(tree, tuple(vector))


def compile_term(
    text: str, term: Piece, thesaurus: Thesaurus, categories: Mapping[str, Sequence[str]]
) -> Query:
    """One term of the query `text`, alone."""
    return Query(_Compiler(text, thesaurus, categories).node(term, 1))


class _Compiler:
    def __init__(
        self,
        text: str,
        thesaurus: Thesaurus,
        categories: Mapping[str, Sequence[str]],
        alternative: Callable[[Piece], Node] | None = None,
    ) -> None:
        self._text, self._thesaurus, self._categories = text, thesaurus, categories
        self._alternative = alternative
        self.concepts = {
            field_name(name): terms for name, terms in thesaurus.guidance.concepts.items()
        }
        self.signs: dict[str, float] = {}

    def node(self, syntax: Syntax, sign: int) -> Node:
        if isinstance(syntax, Piece):
            own = self._piece(syntax, sign)
            return AnyOf((own, self._alternative(syntax))) if self._alternative else own
        if syntax.operator == "NOT":
            return Not(self.node(syntax.operands[0], -sign))
        nodes = tuple(self.node(operand, sign) for operand in syntax.operands)
        return AllOf(nodes) if syntax.operator == "AND" else AnyOf(nodes)

    def _piece(self, piece: Piece, sign: int) -> Node:
        text, name = piece.text, field_name(piece.text)
        if not forms_of(text):
            raise QueryError("A word is needed here.", self._text, piece.start)
        if piece.filter == "concept" or (
            name in self.concepts and not (piece.filter or piece.quoted)
        ):
            if name not in self.concepts:
                known = ", ".join(self.concepts) or "none"
                raise QueryError(
                    f"No concept has this name. Known: {known}.", self._text, piece.start
                )
            self.signs[name] = sign
            return self.concept(name, CONCEPT_MEMBER)
        if piece.filter == "category":
            return self._category(piece)
        if piece.filter == "maker":
            return replace(self._words(text, forms_of(text)), maker_only=True)
        if piece.filter == "pn":
            return AnyOf(_numbers(text, at_start=True, inside=True))
        # Commas part words as spaces do, except within a number.
        chunks = [text] if piece.quoted else re.split(r"(?<!\d)[,;]|[,;](?!\d)", text)
        return AllOf(tuple(self._free_text(chunk) for chunk in chunks if forms_of(chunk)))

    def _free_text(self, text: str) -> Node:
        forms = forms_of(text)
        kinds = scan([pa.array([text])]).tokens["kind"]
        nodes = self._wordings(text, forms)
        if len(forms) > 1 and all(kinds == QUANTITY):
            nodes.append(AllOf(tuple(self._words(form, [form]) for form in forms)))
        if len(forms) == 1 and (names := self._thesaurus.cut_from(forms[0], self._name_words())):
            nodes.append(Words(text, (names,), category_only=True))
        if all(map(is_word, forms)):
            is_fragment = len(forms) == 1 and not self._thesaurus.uses(forms[0])
        else:
            # 10k must not find 110K in a part number, but 4148W is hardly a wattage.
            is_fragment = any(kinds != QUANTITY) or bool(re.match(r"\d{4}", text))
        length = sum(map(str.isalnum, text)) * is_fragment
        return AnyOf((*nodes, *_numbers(text, at_start=length >= 3, inside=length >= 4)))

    def _name_words(self) -> Iterator[str]:
        for level in {level for path in self._categories.values() for level in path}:
            yield from re.findall(r"\w+", level.lower())

    def _wordings(self, text: str, forms: Sequence[str]) -> list[Node]:
        """The words as they were typed, and every other way of putting them."""
        others = dict(self._thesaurus.phrases(forms))
        spaced = re.sub(r"(?<=\d)[xX×](?=\d)", " x ", text)
        # SOT23 and SOT-23, ORING and O-RING, M8x20 and M8 X 20.
        for spelt in (re.sub(r"(?<=[a-zA-Z]{2})(?=\d)", " ", text), text.replace("-", ""), spaced):
            if spelt == spaced or not re.search(r"\d-\d", text):
                others.setdefault(tuple(forms_of(spelt)), f"{text} spaced otherwise")
        others.pop(tuple(forms), None)
        return [self._words(text, forms), *(self._words(text, *other) for other in others.items())]

    def _words(self, asked: str, forms: Sequence[str], why: str | None = None) -> Words:
        slots = [self._thesaurus.terms(form) for form in forms]
        if why:
            slots = [tuple(Term(t.form, t.weight * _REWORDED, why) for t in slot) for slot in slots]
        return Words(asked, tuple(slots))

    def concept(self, name: str, least: float) -> Node:
        """Each term at least this similar to the concept. A part takes the best that it holds."""
        asked, why = f"@{name}", f"a term of the concept {name}"
        seeds = [forms_of(seed) for seed in (name.replace("_", " "), *self.concepts[name])]
        near = [
            (word, cosine, f"used like the concept {name}")
            for word, cosine in self._thesaurus.nearest([s[0] for s in seeds if len(s) == 1], least)
            if self._thesaurus.uses(word) >= _USES_TO_JOIN_A_CONCEPT
        ]
        own = [(seed[0], 1.0, why) for seed in seeds if len(seed) == 1]
        terms = tuple(
            Term(
                term.form,
                term.weight * cosine,
                reason if term.weight == 1 else f"{term.why}, {reason}",
            )
            for word, cosine, reason in (*own, *near[:_MOST_NEIGHBOURS])
            for term in self._thesaurus.terms(word)
        )
        phrases = (self._words(asked, seed, why) for seed in seeds if len(seed) > 1)
        return AnyOf((Words(asked, (terms,)), *phrases))

    def _category(self, piece: Piece) -> Node:
        """Levels with exactly these names, or else with all of these words."""
        wanted = [_stems(level) for level in split_path(piece.text)]
        paths = {key: list(map(_stems, path)) for key, path in self._categories.items()}
        for fits in (frozenset.__eq__, frozenset.__le__):
            ids = frozenset(
                key
                for key, path in paths.items()
                for first in range(len(path) - len(wanted) + 1)
                if all(map(fits, wanted, path[first:]))
            )
            if ids:
                return InCategory(piece.text, ids)
        raise QueryError("No category has this name.", self._text, piece.start)


def _stems(name: str) -> frozenset[str]:
    return frozenset(map(stem, field_name(name).split("_")))


def _numbers(text: str, at_start: bool, inside: bool) -> tuple[Node, ...]:
    """The text as a part's id, or as its part number or a fragment of it."""
    scanned = scan([pa.array([text.replace("\n", " ")])], part_number_column=0)
    form = scanned.normal_forms()[0].as_py()
    patterns = [Term(f"\n{form}\n", 3.0, "the part number")]
    if at_start:
        patterns.append(Term(f"\n{form}", 0.6, "the start of the part number"))
    if inside:
        patterns.append(Term(form, 0.4, "a fragment of the part number"))
    number = PartNumber(text, tuple(patterns))
    if form.isalpha():
        return (number,)
    return number, Identifier(text, int(scanned.tokens["hash"][0]))
