import random

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import homogeneity_score

from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.models.discovery import grouping as grouping_module
from partwise.models.discovery.grouping import NO_GROUP, group_parts
from partwise.models.discovery.layout import ASPECT
from partwise.models.discovery.portraits import portray
from partwise.models.discovery.suggestions import suggest
from partwise.schemas.discovery import Sizes
from partwise.schemas.errors import InputError
from partwise.schemas.taxonomy import Category, Taxonomy

TOPICS = [
    ["Legal Services", "Legal Advice", "Provision of Legal Services", "legal services Advice"],
    ["Batteries", "Lithium Batteries", "Lithium battery packs", "Batteries for the packs"],
    ["CAFÉ supplies", "CAFÉ coffee", "coffee supplies", "CAFÉ coffee supplies"],
]


def table(texts):
    return pa.table({"description": pa.array(texts, pa.string())})


@pytest.fixture(scope="module")
def topics():
    return table(
        [text for size, texts in zip((9, 6, 3), TOPICS, strict=True) for text in texts * size]
    )


@pytest.fixture(scope="module")
def catalogue():
    return synthetic_catalogue(3_000, seed=0)


@pytest.fixture(scope="module")
def grouping(catalogue):
    return group_parts(catalogue, Sizes())


def test_groups_follow_categories_that_they_never_see(catalogue, grouping):
    assert len(grouping) == 66
    assert homogeneity_score(catalogue["category"].to_pylist(), grouping.group) > 0.75
    sizes = np.bincount(grouping.group[grouping.group != NO_GROUP])
    assert sizes.tolist() == sorted(sizes, reverse=True)
    unlabelled = group_parts(catalogue.drop_columns(["category", "id"]), Sizes())
    assert (unlabelled.group == grouping.group).all() and unlabelled.names == grouping.names
    assert (group_parts(catalogue, Sizes(seed=1)).group != grouping.group).any()


def test_rows_beyond_the_sample_are_placed_too(catalogue, monkeypatch):
    monkeypatch.setattr(grouping_module, "_MOST_ROWS", 1_500)
    monkeypatch.setattr(grouping_module, "_CHUNK_ROWS", 700)
    groups = group_parts(pa.concat_tables([catalogue, catalogue]), Sizes()).group
    assert (groups[:3_000] == groups[3_000:]).all()
    assert homogeneity_score(catalogue["category"].to_pylist(), groups[:3_000]) > 0.7


def test_names_are_the_top_three_words_as_people_wrote_them(topics):
    grouping = group_parts(topics, Sizes(groups=3))
    assert grouping.group.tolist() == [0] * 36 + [1] * 24 + [2] * 12
    assert [set(name.split(", ")) for name in grouping.names] == [
        {"Legal", "Services", "Advice"},
        {"Batteries", "Lithium", "packs"},
        {"CAFÉ", "coffee", "supplies"},
    ]


def test_the_published_sizes_are_available():
    chance = random.Random(0)
    words = ["".join(chance.choices("bcdfghklmnprtvz", k=6)) for _ in range(600)]
    parts = table([" ".join(chance.sample(words, 3)) for _ in range(1_000)])
    grouping = group_parts(parts, Sizes(groups=350, dimensions=500))
    assert (len(set(grouping.group)), grouping.space.vectors.shape[1]) == (350, 500)


def test_portraits_show_real_members_on_a_map_without_overlaps(catalogue, grouping):
    groups = portray(grouping, catalogue, 0)
    for group, rows in zip(groups, grouping.members(), strict=True):
        shown = [member.row - 1 for member in group.typical + group.odd]
        assert set(shown) <= set(rows.tolist()) and len(set(shown)) == len(shown)
        assert grouping.typicality[shown[0]] == pytest.approx(grouping.typicality[rows].max(), 1e-5)
        if group.odd:
            oddest = grouping.typicality[group.odd[0].row - 1]
            assert oddest == pytest.approx(grouping.typicality[rows].min(), abs=1e-4)
        assert group.radius - 1e-3 <= min(group.x, group.y, ASPECT - group.x, 1 - group.y)
        for other in groups[group.number :]:
            assert (
                np.hypot(group.x - other.x, group.y - other.y) > group.radius + other.radius - 3e-3
            )


def test_suggestions_use_names_and_synonyms_but_nothing_retired(topics):
    taxonomy = Taxonomy(
        [
            Category("1", ("Services", "Legal services")),
            Category("2", ("Goods", "Cells"), synonyms=("lithium battery",)),
            Category("3", ("Goods", "Coffee"), retired=True),
            Category("4", ("Goods", "Timber")),
        ]
    )
    legal, batteries, coffee = suggest(group_parts(topics, Sizes(groups=3)), taxonomy, 0)
    assert (legal[0].category, batteries[0].category) == (
        "Services > Legal services",
        "Goods > Cells",
    )
    assert coffee == []


@pytest.mark.parametrize("texts", [[], [None, ""], ["...", "of the", "?"]])
def test_no_text_is_explained(texts):
    with pytest.raises(InputError, match="nothing to group by"):
        group_parts(table(texts), Sizes())


@pytest.mark.parametrize("sizes", [Sizes(groups=1), Sizes(dimensions=501), Sizes(seed=-1)])
def test_impossible_sizes_are_refused(topics, sizes):
    with pytest.raises(InputError, match="give a number from"):
        group_parts(topics, sizes)


WORDS = st.sampled_from(["nut", "Nuts", "M6", "10µF", "½", "the", "螺母", "4.7k", "\n", "42"])


@pytest.mark.filterwarnings("error")
@settings(max_examples=40)
@given(
    st.lists(
        st.none() | st.lists(WORDS | st.text(max_size=4), max_size=4).map(" ".join), max_size=12
    ),
    st.integers(2, 6),
)
def test_any_small_table_is_grouped_and_equal_rows_stay_together(texts, count):
    parts = table(["bolt", *texts, *texts])
    grouping = group_parts(parts, Sizes(groups=count))
    assert grouping.group[1 : len(texts) + 1].tolist() == grouping.group[len(texts) + 1 :].tolist()
    assert 1 <= len(grouping) <= count and grouping.group[0] != NO_GROUP
    groups = portray(grouping, parts, 0)
    assert sum(group.rows for group in groups) == (grouping.group != NO_GROUP).sum()
    assert np.isfinite([(group.x, group.y, group.tightness) for group in groups]).all()
