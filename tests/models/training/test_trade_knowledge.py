import random
import re

import numpy as np
import pyarrow as pa
import pytest

from partwise.models.training.known_series import known_series
from partwise.models.training.labelled import check_labelled
from partwise.models.training.naming import Namer
from partwise.models.training.trade_knowledge import read_entries
from partwise.models.training.trainer import train


def catalogue(**numbers_by_category):
    rows = [
        {"description": "SOT-23", "mpn": f"{number}-{row}", "category": category.replace("_", " ")}
        for category, number in numbers_by_category.items()
        for row in range(600)
    ]
    return pa.Table.from_pylist(rows)


def series_of(parts):
    labelled = check_labelled(parts, None)
    rows, labels = known_series(labelled.parts, labelled.truth, labelled.taxonomy, 0)
    assert len(rows) == len(labels) <= len(parts)
    return {labelled.taxonomy.names[label] for label in labels}


def test_a_known_series_is_classified_though_no_row_had_it():
    model = train(catalogue(Zener_Diodes="BZX84", Schottky_Diodes="BAT54")).model
    parts = pa.table({"mpn": ["PMEG4010", "1N5819W", "MMSZ5231", "1N4733A"]})
    predicted = [model.taxonomy.names[index] for index in model.decide(parts).predicted]
    assert predicted == ["Schottky Diodes"] * 2 + ["Zener Diodes"] * 2


def test_a_series_needs_real_rows_to_bear_it_out():
    assert series_of(catalogue(Latches="74HC573", Hinges="H100")) == {"Latches"}
    assert series_of(catalogue(Latches="DOOR-7", Hinges="H100")) == set()


def test_a_catalogue_without_part_numbers_gets_no_series():
    assert series_of(catalogue(Latches="74HC573", Hinges="H100").drop_columns("mpn")) == set()


def test_every_series_is_a_well_formed_start():
    for entry in read_entries("part_series.txt"):
        for start in entry.terms:
            assert re.fullmatch(r"[a-z0-9#(|)]+", start), start
            assert not re.fullmatch(start, ""), start


def namings(sizes, category):
    taxonomy = check_labelled(catalogue(**dict.fromkeys(sizes, "X")), None).taxonomy
    counts = [sizes[name.replace(" ", "_")] for name in taxonomy.names]
    namer = Namer(taxonomy, random.Random(0), counts)
    return [namer.name(taxonomy.names.index(category)) for _ in range(200)]


@pytest.mark.parametrize(
    ("category", "term"), [("Tactile Switches", "sw"), ("Latches", "transparent")]
)
def test_trade_terms_apply_to_plural_names(category, term):
    assert any(term in words for words in namings({"Tactile_Switches": 1, "Latches": 1}, category))


@pytest.mark.parametrize(("plain", "always"), [(1_000, True), (10, False)])
def test_a_small_category_is_never_named_as_its_large_namesake(plain, always):
    named = namings({"Round_Plugs": plain, "Round_DIN_Plugs": 10}, "Round DIN Plugs")
    assert np.all(["din" in words for words in named]) == always
