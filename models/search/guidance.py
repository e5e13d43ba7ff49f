"""Checked changes to what people have said about words."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from partwise.models.search.terms import forms_of
from partwise.schemas.errors import InputError
from partwise.schemas.parts import field_name
from partwise.schemas.search import Guidance

MAX_CONCEPTS = 100
MAX_CONCEPT_TERMS = 200
MAX_TERM_LENGTH = 100


def with_rule(guidance: Guidance, one: str, other: str, same: bool | None) -> Guidance:
    """Make two words synonyms, forbid that, or with None leave it to what is learned."""
    pair = {_checked(one), _checked(other)}
    if len(pair) == 1:
        raise InputError(f"{one!r} and {other!r} are the same to a search.")

    def revised(rules: tuple[tuple[str, str], ...], add: bool) -> tuple[tuple[str, str], ...]:
        others = tuple(rule for rule in rules if set(map(forms_of, rule)) != pair)
        return (*others, (one, other)) if add else others

    return replace(
        guidance,
        synonyms=revised(guidance.synonyms, same is True),
        forbidden=revised(guidance.forbidden, same is False),
    )


def with_concepts(guidance: Guidance, concepts: Mapping[str, Sequence[str]]) -> Guidance:
    """Replace all concepts."""
    if len(concepts) > MAX_CONCEPTS:
        raise InputError(f"There are {len(concepts)} concepts; the limit is {MAX_CONCEPTS}.")
    named: dict[str, tuple[str, ...]] = {}
    for name, terms in concepts.items():
        _checked(name)
        if field_name(name) in named:
            raise InputError(f"The concept {name!r} is named twice.")
        if isinstance(terms, str) or not 0 < len(terms) <= MAX_CONCEPT_TERMS:
            raise InputError(f"The concept {name!r} needs 1 to {MAX_CONCEPT_TERMS} terms.")
        for term in terms:
            _checked(term)
        named[field_name(name)] = tuple(terms)
    return replace(guidance, concepts=named)


def _checked(term: str) -> tuple[str, ...]:
    if len(term) > MAX_TERM_LENGTH or not term.isprintable() or not forms_of(term):
        raise InputError(
            f"{term[:MAX_TERM_LENGTH]!r} is not a word or a phrase of up to "
            f"{MAX_TERM_LENGTH} characters."
        )
    return forms_of(term)
