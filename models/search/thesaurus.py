"""Every way in which a word may be written, from what was learned and what people have said."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from partwise.models.search import spelling
from partwise.models.search.terms import forms_of, is_word, stem
from partwise.models.search.tree import Term
from partwise.models.search.vocabulary import LIKELY, Link, Vocabulary
from partwise.schemas.search import Guidance

_INFLECTED, _ADDED, _LEARNED, _GUESSED, _CUT = 0.95, 0.9, 0.85, 0.5, 0.4
_SURE = 0.6
_SHORTEST_GUESSED, _HARDLY = 4, 5
_SELDOM = 0.01  # Of the uses of the commonest word.


class Thesaurus:
    """`written(stem)` gives the forms of a stem that the searched parts hold."""

    def __init__(
        self, vocabulary: Vocabulary, guidance: Guidance, written: Callable[[str], set[str]]
    ) -> None:
        self.vocabulary, self.guidance, self._written = vocabulary, guidance, written

    def uses(self, word: str) -> int:
        """How many distinct descriptions held the word when the vocabulary was learned."""
        position = self.vocabulary.positions.get(stem(word))
        return 0 if position is None else self.vocabulary.uses[position]

    def terms(self, form: str) -> tuple[Term, ...]:
        """The single terms that stand for `form`, the best first."""
        found = {form: Term(form, 1.0, "as asked")}
        for word, weight, why in self._relatives(form):
            for each in sorted({word, *self._written(stem(word))}):
                if weight > (found[each].weight if each in found else 0):
                    found[each] = Term(each, weight, why)
        return tuple(sorted(found.values(), key=lambda term: -term.weight))

    def phrases(self, forms: Sequence[str]) -> Iterator[tuple[tuple[str, ...], str]]:
        """Other runs of words that mean the same as these, each with the reason."""
        text = " ".join(forms)
        for other in self._added.get(_key(text), ()):
            if len(forms) > 1 or " " in other:
                yield tuple(other.split()), f"added as a synonym of {text}"
        if len(forms) > 1:
            for link in self._allowed(self.vocabulary.variants(forms[0])):
                if _key(link.meaning) == _key(text):
                    yield (link.variant,), _describe(link)
            return
        for link in self._meanings(text):
            if " " in link.meaning:
                yield tuple(link.meaning.split()), f"what {text} stands for"
        for cut in range(3, len(text) - 2):
            halves = text[:cut], text[cut:]
            if all(map(self.uses, halves)) and self._permits(text, " ".join(halves)):
                yield halves, f"{text} written as two words"

    def cut_from(self, form: str, names: Iterable[str]) -> tuple[Term, ...]:
        """The words of categories' names that `form` is plainly short for, as CAP for capacitors.

        There are none for a word that many descriptions hold, since it means what they mean.
        """
        seldom = max(_HARDLY, _SELDOM * sum(self.vocabulary.uses[:1]))
        if not form.isalpha() or self.uses(form) > seldom:
            return ()
        return tuple(
            Term(name, _CUT, f"what {form} may stand for")
            for name in sorted({name for name in names if name.startswith(form)} - {form})
            if spelling.is_plain_to_see(form, name) and self._permits(form, name)
        )

    def nearest(self, forms: Sequence[str], least: float) -> list[tuple[str, float]]:
        """Words used like any of `forms`, by the cosine of their vectors, the nearest first."""
        vectors, positions = self.vocabulary.vectors, self.vocabulary.positions
        own = [positions.get(stem(form), len(vectors)) for form in forms]
        own = [position for position in own if position < len(vectors)]
        if not own:
            return []
        centre = vectors[own].mean(axis=0)
        cosines = vectors @ (centre / max(float(np.linalg.norm(centre)), 1e-6))
        close = np.flatnonzero(cosines >= least)
        return [
            (word, round(float(cosines[position]), 2))
            for position in close[np.argsort(-cosines[close], kind="stable")]
            if position not in own
            for word in [self.vocabulary.words[position]]
            if all(self._permits(form, word) for form in forms)
        ]

    def _relatives(self, form: str) -> Iterator[tuple[str, float, str]]:
        if self._permits(form, form):
            yield form, _INFLECTED, f"a form of {form}"
        for other in self._added.get(_key(form), ()):
            if " " not in other:
                yield other, _ADDED, f"added as a synonym of {form}"
        if not is_word(form):
            return
        meanings = [link for link in self._meanings(form) if link.meaning == link.word]
        for link in meanings:
            yield link.word, _LEARNED * link.confidence, f"what {form} stands for"
        for word in (form, *(link.word for link in meanings)):
            for link in self._allowed(self.vocabulary.variants(word)):
                if self._permits(form, link.variant):
                    yield link.variant, _LEARNED * (1 + link.confidence) / 2, _describe(link)
        if len(form) >= _SHORTEST_GUESSED:
            for other, why in self._guesses(form):
                if self._permits(form, other):
                    yield other, _GUESSED, why
                    for link in self._allowed(self.vocabulary.variants(other)):
                        yield link.variant, _GUESSED * link.confidence, _describe(link)

    def _guesses(self, word: str) -> Iterator[tuple[str, str]]:
        """Hardly a part holds this word, so there is no context to go by: spelling decides."""
        uses = self.uses(word)
        if uses > _HARDLY or (not uses and self._written(stem(word))):
            return
        why = f"spelt like {word}, which {'few parts hold' if uses else 'no part holds'}"
        commoner = [
            other
            for other, count in zip(self.vocabulary.words, self.vocabulary.uses, strict=True)
            if other[0] == word[0] and count > 4 * uses and len(other) > 2
        ]
        pairs = [(commoner[at], word) for at, _ in spelling.alike(commoner, [word])]
        if not uses:
            pairs += [(word, commoner[at]) for _, at in spelling.alike([word], commoner)]
        # W/S for windscreen: the initials of a word's two halves.
        halves = (cut for cut in range(2, len(word) - 3) if self.uses(word[cut:]) > _HARDLY)
        initials = {f"{word[0]}/{word[cut]}" for cut in halves}
        for short, full in pairs:
            other = full if short == word else short
            if not self._meanings(other) and (
                short in initials or spelling.is_plain_to_see(short, full)
            ):
                yield other, why

    def _meanings(self, variant: str) -> list[Link]:
        links = self._allowed(self.vocabulary.meanings(variant))
        return [link for link in links if link.confidence >= _SURE]

    def _allowed(self, links: list[Link]) -> list[Link]:
        return [link for link in links if self.allows(link)]

    def allows(self, link: Link) -> bool:
        return self._permits(link.variant, link.word) and self._permits(link.variant, link.meaning)

    def _permits(self, one: str, other: str) -> bool:
        return (_key(one), _key(other)) not in self._forbidden

    @cached_property
    def _forbidden(self) -> set[tuple[str, str]]:
        pairs = {(_key(_plain(one)), _key(_plain(other))) for one, other in self.guidance.forbidden}
        return pairs | {(other, one) for one, other in pairs}

    @cached_property
    def _added(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for pair in self.guidance.synonyms:
            one, other = map(_plain, pair)
            found[_key(one)].append(other)
            found[_key(other)].append(one)
        return found


def _plain(text: str) -> str:
    return " ".join(forms_of(text))


def _key(words: str) -> str:
    return " ".join(map(stem, words.split()))


def _describe(link: Link) -> str:
    return f"{'learned' if link.confidence >= LIKELY else 'possible'} {link.kind} of {link.meaning}"
