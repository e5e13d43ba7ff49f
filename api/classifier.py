"""Train, save, load and classify."""

import functools
import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from partwise.api.tables import Names, like, listed, read_input, text_column
from partwise.catalogue.classify import Tally, classified, precision_note
from partwise.files.cells import trimmed
from partwise.models.classifier.model import Model
from partwise.models.classifier.thresholds import check_trade_off
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.errors import InputError
from partwise.schemas.parts import CATEGORY
from partwise.store.models import ModelStore

if TYPE_CHECKING:
    from partwise.schemas.evaluation import Evaluation


class Classifier:
    """A trained model, from `train` or `load`.

    `data` is a list of descriptions, a list of dicts, a pandas, polars or Arrow frame, or a
    `pathlib.Path`. Columns are recognised as on the command line; `text` and `label` override.
    """

    def __init__(self, model: Model, labelled_rows: Callable[[], pa.Table]) -> None:
        self.model = model
        self._labelled_rows = labelled_rows

    def classify(
        self,
        data: Any,
        *,
        text: Names = (),
        beta: float | None = None,
        precision: float | None = None,
        explain: bool = False,
    ) -> Any:
        """Every row, with `predicted`, `confidence`, `accepted` and `status` added.

        Lists give a list of dicts, pandas gives pandas, and the rest give an Arrow table. It
        warns when a promised precision is unverified for these rows.
        """
        model = self.model.traded_off(beta, precision)
        given = read_input(data, _choice(text), model.fields, labelled=False)
        tally = Tally()
        table = pa.concat_tables(
            classified(model, [(given.rows, given.parts)], tally, explained=explain)
        )
        if (promise := precision_note(model, tally)) and not promise[0]:
            warnings.warn(promise[1], stacklevel=2)
        return like(data, table, given.rows.num_columns)

    def evaluate(
        self, data: Any, labels: Iterable[Any] | None = None, *, text: Names = (), label: Names = ()
    ) -> "Evaluation":
        """The figures of `partwise evaluate`."""
        from partwise.catalogue.assess import assess

        parts = _labelled(data, labels, _choice(text, label), self.model.fields)
        return assess(self.model, parts, "Evaluation")

    def save(self, store: str | Path) -> str:
        """Publish to a model store, where workers and commands find it. Returns the version."""
        return ModelStore(store).publish_model(self.model, self._labelled_rows())


def train(
    data: Any,
    labels: Iterable[Any] | None = None,
    *,
    text: Names = (),
    label: Names = (),
    taxonomy: str | Path | None = None,
    beta: float | None = None,
    precision: float | None = None,
) -> Classifier:
    """Learn from `labels` (paths such as `A > B > C`), or from the label columns of `data`.

    It warns of rows left out and of categories with too few examples.
    """
    from partwise.files.taxonomy_file import read_taxonomy
    from partwise.files.training_file import read_training_file
    from partwise.models.training import trainer

    check_trade_off(beta, precision)
    categories = read_taxonomy(Path(taxonomy)) if taxonomy else None
    if isinstance(data, Path) and labels is None:
        parts = read_training_file(data, _choice(text, label), categories, lambda _: None)
    else:
        parts = _labelled(data, labels, _choice(text, label), None)
    trained = trainer.train(parts, taxonomy=categories)
    for note in trained.notes:
        warnings.warn(note, stacklevel=2)
    rows = trained.labelled_rows
    return Classifier(trained.model.traded_off(beta, precision), functools.partial(pa.table, rows))


def load(store: str | Path, version: str | None = None) -> Classifier:
    """The current model of a store, or the version named."""
    models = ModelStore(store)
    model = models.load(version)
    return Classifier(model, functools.partial(models.labelled_rows, model.version))


def _choice(text: Names, label: Names = ()) -> ColumnChoice:
    return ColumnChoice(text=listed(text), label=listed(label))


def _labelled(
    data: Any, labels: Iterable[Any] | None, choice: ColumnChoice, fields: Sequence[str] | None
) -> pa.Table:
    parts = read_input(data, choice, fields, labelled=labels is None).parts
    if labels is None:
        return parts
    categories = trimmed(text_column(list(labels)))
    if len(categories) != len(parts):
        raise InputError(f"There are {len(parts):,} parts but {len(categories):,} labels.")
    return parts.append_column(CATEGORY, categories)
