"""For every tier of the labels: a tree's rules, and its accuracy beside two others'."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from partwise.models.classifier.model import ranked
from partwise.models.classifier.ranking import Tree as Lineages
from partwise.models.discovery.grouping import Grouping
from partwise.models.discovery.portraits import readable
from partwise.models.discovery.rules import Wording, describe_tree
from partwise.models.discovery.subgroups import Subgroups
from partwise.models.discovery.tree import FIRST_COLUMN, GROUP, SUBGROUP, Codes, search_tree
from partwise.models.training.calibration import cautious
from partwise.models.training.crew import Progress
from partwise.models.training.headline import proportion
from partwise.models.training.labelled import check_labelled, find_labels
from partwise.models.training.trainer import Learner
from partwise.schemas.discovery import Tier
from partwise.schemas.errors import InputError
from partwise.schemas.parts import CATEGORY, DESCRIPTION
from partwise.schemas.taxonomy import NO_CATEGORY, Taxonomy

FEWEST_ROWS = 50
_HELD_OUT_SHARE = 0.2
_MOST_LEARNED, _MOST_SCORED = 100_000, 50_000
_LONGEST_NAME = 60


@dataclass(frozen=True)
class Examples:
    """Three views of the same rows."""

    parts: pa.Table
    """With their `category`, as the main classifier takes them."""
    text: pa.Table
    """As they are grouped."""
    columns: dict[str, pa.Array]
    """The categorical ones."""

    def take(self, rows: NDArray[np.int64]) -> "Examples":
        columns = {name: values.take(rows) for name, values in self.columns.items()}
        return Examples(self.parts.take(rows), self.text.take(rows), columns)


def split(examples: Examples, test: Examples | None, seed: int) -> tuple[Examples, Examples]:
    """The labelled rows to learn from, and those to score on: the test's, or a random fifth."""
    random = np.random.default_rng(seed)

    def labelled(some: Examples) -> NDArray[np.int64]:
        return random.permutation(np.flatnonzero(some.parts[CATEGORY].is_valid().to_numpy()))

    rows = labelled(examples)
    if len(rows) < FEWEST_ROWS:
        raise InputError(f"Only {len(rows)} rows have a label, and a tree needs {FEWEST_ROWS}.")
    if test:
        return examples.take(rows[:_MOST_LEARNED]), test.take(labelled(test)[:_MOST_SCORED])
    held = min(round(_HELD_OUT_SHARE * len(rows)), _MOST_SCORED)
    return examples.take(rows[held : held + _MOST_LEARNED]), examples.take(rows[:held])


def explain(
    grouping: Grouping,
    learned: Examples,
    scored: Examples,
    levels: Sequence[str],
    seed: int,
    progress: Progress,
) -> Iterator[Tier]:
    """`levels` names the label columns. A tier that too few labels reach is left out."""
    labels = pa.chunked_array(learned.parts[CATEGORY].chunks + scored.parts[CATEGORY].chunks)
    taxonomy = Taxonomy([]).extended(labels.unique().to_pylist())
    lineages = Lineages.of(taxonomy).lineages
    truth, wanted = (lineages[find_labels(s.parts[CATEGORY], taxonomy)] for s in (learned, scored))
    guesses = lineages[_classifier_candidates(learned, scored, taxonomy, progress)]

    subgroups = Subgroups.of(grouping, seed)
    values = {name: column.drop_null().unique() for name, column in learned.columns.items()}
    rows, questions = (_coded(some, subgroups, values) for some in (learned, scored))
    wording = _wording(grouping, learned, rows, values)
    parents = np.concatenate([[0], subgroups.parent + 1])
    control = list(range(FIRST_COLUMN, rows.shape[1]))

    for level in range(taxonomy.depth):
        progress("Growing trees", level, taxonomy.depth)
        known, asked = truth[:, level] != NO_CATEGORY, wanted[:, level] != NO_CATEGORY
        categories, classes = np.unique(truth[known, level], return_inverse=True)
        if known.sum() < FEWEST_ROWS // 2 or len(categories) < 2 or not asked.any():
            continue
        searches = [
            search_tree(rows[known], classes, parents, [*text, *control], seed)
            for text in ([GROUP, SUBGROUP], [GROUP], [])
        ]
        answers = [categories[tree.predict(questions[asked])] for tree, _ in searches]
        # The trees are asked only about rows that go this deep, so the classifier is told so too.
        reaching = guesses[asked, :, level]
        answers.append(reaching[np.arange(len(reaching)), (reaching != NO_CATEGORY).argmax(axis=1)])
        total = int(asked.sum())
        right = [proportion(int((each == wanted[asked, level]).sum()), total) for each in answers]

        tree, grid = searches[0]
        is_named = len(levels) >= taxonomy.depth
        name = levels[level] if is_named else f"level {level + 1}"
        names = [taxonomy.names[category] for category in categories]
        rules, nodes = describe_tree(tree, rows[known], wording, name, names)
        yield Tier(
            name,
            len(categories),
            total,
            tree=right[0],
            whole_groups=right[1],
            control=right[2],
            classifier=right[3],
            settings=tree.settings,
            grid=grid,
            rules=rules,
            nodes=nodes,
        )


def _classifier_candidates(
    learned: Examples, scored: Examples, taxonomy: Taxonomy, progress: Progress
) -> NDArray[np.int32]:
    """One fit, without the cross-validation that only thresholds need."""
    labelled = check_labelled(learned.parts, taxonomy)
    learner = Learner(labelled)
    weights = learner.fit(np.arange(len(labelled.truth)), "Training the classifier", progress)
    return ranked(scored.parts, labelled.fields, weights, cautious(), learner.tree).candidates


def _coded(examples: Examples, subgroups: Subgroups, values: dict[str, pa.Array]) -> Codes:
    codes = [
        pc.index_in(examples.columns[name], known).fill_null(-1).to_numpy()
        for name, known in values.items()
    ]
    return np.column_stack([*subgroups.place(examples.text), *codes]) + 1


def _wording(
    grouping: Grouping, learned: Examples, rows: Codes, values: dict[str, pa.Array]
) -> Wording:
    texts = learned.text[DESCRIPTION].combine_chunks().fill_null("").dictionary_encode().indices
    pairs = rows[:, SUBGROUP] * len(rows) + texts.to_numpy()
    _, firsts, repeats = np.unique(pairs, return_index=True, return_counts=True)
    firsts = firsts[np.argsort(repeats, kind="stable")]
    commonest = dict(zip(rows[firsts, SUBGROUP].tolist(), firsts.tolist(), strict=True))
    subgroups = [""] * (max(commonest) + 1)
    for subgroup, text in zip(commonest, readable(learned.text, commonest.values()), strict=True):
        subgroups[subgroup] = text if len(text) <= _LONGEST_NAME else f"{text[:_LONGEST_NAME]}…"
    return Wording(
        ["no group", *(f"group {n} ({name})" for n, name in enumerate(grouping.names, 1))],
        subgroups,
        {
            name: ["empty", *(f"“{value[:_LONGEST_NAME]}”" for value in known.to_pylist())]
            for name, known in values.items()
        },
    )
