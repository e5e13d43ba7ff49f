"""The rows that a model was trained on, searched for those most like a part."""

import bisect
from itertools import takewhile

import numpy as np
import pyarrow as pa

from partwise.catalogue.model_input import model_input
from partwise.models.classifier.model import Model
from partwise.models.text.codes import text_codes
from partwise.schemas.events import Part
from partwise.schemas.parts import CATEGORY, DESCRIPTION, MANUFACTURER, MPN
from partwise.schemas.review import Precedent
from partwise.schemas.taxonomy import NO_CATEGORY

_MOST_ROWS = 100_000
_CHUNK = 5_000
_SHARED_PREFIX = 4
_LEAST_SIMILARITY = 0.5
_CONSIDERED = 200


class Precedents:
    def __init__(self, model: Model, labelled: pa.Table) -> None:
        self._model = model
        self._rows = rows = _even_sample(labelled.filter(labelled[CATEGORY].is_valid()))
        self._vectors = np.concatenate(
            [model.decide(rows.slice(at, _CHUNK)).vectors for at in range(0, len(rows), _CHUNK)]
        )
        numbers = rows[MPN].to_pylist() if MPN in rows.column_names else []
        self._numbers = sorted((mpn.upper(), row) for row, mpn in enumerate(numbers) if mpn)

    def like(self, part: Part, limit: int) -> list[Precedent]:
        """The nearest part number, then the nearest wording. A category appears twice at most."""
        found: list[Precedent] = []
        taxonomy = self._model.taxonomy
        nearest = dict.fromkeys(self._by_number(part) + self._by_wording(part))
        for row in self._rows.take(pa.array(nearest, pa.int64())).to_pylist():
            index = taxonomy.find(row[CATEGORY])
            same = [each for each in found if each.category == row[CATEGORY]]
            is_copy = any(each.description == row.get(DESCRIPTION) for each in same)
            if len(found) < limit and index != NO_CATEGORY and len(same) < 2 and not is_copy:
                text = (row.get(name) for name in (DESCRIPTION, MPN, MANUFACTURER))
                description, mpn, maker = (each and each[:300] for each in text)
                description = description or next(
                    filter(None, map(row.get, self._model.fields)), None
                )
                found.append(Precedent(description, mpn, maker, row[CATEGORY], taxonomy[index].id))
        return found

    def _by_number(self, part: Part) -> list[int]:
        mpn = (part.mpn or "").upper()
        at = bisect.bisect(self._numbers, (mpn,))
        beside = self._numbers[max(at - 1, 0) : at + 1]
        shared = sorted((-_shared_length(mpn, other), row) for other, row in beside)
        return [row for length, row in shared if -length >= _SHARED_PREFIX]

    def _by_wording(self, part: Part) -> list[int]:
        vector = self._model.decide(model_input([part], self._model.fields)).vectors[0]
        similarity = self._vectors @ vector
        best = np.argpartition(-similarity, min(_CONSIDERED, len(similarity) - 1))[:_CONSIDERED]
        best = best[np.argsort(-similarity[best], kind="stable")]
        return best[similarity[best] >= _LEAST_SIMILARITY].tolist()


def _shared_length(one: str, other: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def _even_sample(rows: pa.Table) -> pa.Table:
    """Takes from every category in turn, so that only the large ones are thinned."""
    codes = text_codes(rows[CATEGORY])
    order = np.lexsort((np.random.default_rng(0).random(len(codes)), codes))
    turn = np.arange(len(codes)) - np.searchsorted(codes[order], codes[order])
    return rows.take(order[np.argsort(turn, kind="stable")[:_MOST_ROWS]]).combine_chunks()
