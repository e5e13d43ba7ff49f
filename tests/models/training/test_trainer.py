import numpy as np
import pyarrow as pa
import pytest

from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.models.classifier.decisions import Reason, Status
from partwise.models.training.folds import make_folds
from partwise.models.training.labelled import find_labels
from partwise.models.training.trainer import train
from partwise.schemas.errors import InputError
from partwise.schemas.parts import RESERVED, SELECTED
from partwise.schemas.taxonomy import Category, Taxonomy


def labelled(*rows, base=0, **marks):
    texts, labels = zip(*rows, strict=True)
    table = pa.table({"description": texts, "category": labels, **marks})
    if not base:
        return table
    return pa.concat_tables([synthetic_catalogue(base, seed=1), table], promote_options="default")


def decide(model, *texts):
    return model.decide(pa.table({"description": texts}))


def test_two_hundred_rows_give_a_useful_and_cautious_model():
    trained = train(synthetic_catalogue(200, seed=3))
    unseen = synthetic_catalogue(2000, seed=4)
    decisions = trained.model.decide(unseen)
    right = decisions.predicted == find_labels(unseen["category"], trained.model.taxonomy)
    accepted = decisions.status == Status.ACCEPTED
    assert right.mean() > 0.85
    assert accepted.mean() > 0.2
    assert right[accepted].mean() > 0.97
    assert any("too few examples" in note for note in trained.notes)


def test_the_same_rows_give_the_same_model():
    parts = synthetic_catalogue(300, seed=3)
    first, second = train(parts).model, train(parts).model
    assert first.vectors_version == second.vectors_version
    assert (first.decide(parts).confidence == second.decide(parts).confidence).all()


def test_leaves_with_zero_one_and_three_examples_are_suggested_but_never_accepted():
    parts = labelled(
        ("gearbox 10:1", "Drives > Gearboxes"),
        *((f"sprocket {teeth} teeth", "Drives > Sprockets") for teeth in (12, 14, 16)),
        base=1000,
    )
    taxonomy = Taxonomy([Category("p", ("Drives", "Pulleys"), synonyms=("Sheaves",))])
    model = train(parts, taxonomy=taxonomy.extended(parts["category"].to_pylist())).model
    decisions = decide(model, "sheave", "gearbox 10:1", "sprocket 14 teeth")
    names = [model.taxonomy[index].path[-1] for index in decisions.predicted]
    assert names == ["Pulleys", "Gearboxes", "Sprockets"]
    assert model.taxonomy[decisions.predicted[0]].id == "p"
    assert (decisions.status == Status.REVIEW).all()
    assert (decisions.reason == Reason.TOO_FEW_EXAMPLES).all()


def test_a_label_at_an_inner_node_can_be_the_final_answer():
    kits = ((f"assortment kit {size} pieces boxed", "Passives") for size in range(100, 160))
    model = train(labelled(*kits, base=1000)).model
    decisions = decide(model, "assortment kit 500 pieces boxed")
    assert model.taxonomy.names[decisions.accepted[0]] == "Passives"
    assert decisions.status[0] == Status.ACCEPTED


def test_abbreviations_of_a_category_name_are_understood_unseen():
    rows = [(f"{n}uF {n % 50}V", "Parts > Capacitors") for n in range(1, 200)]
    rows += [(f"{n}k {n % 5}%", "Parts > Resistors") for n in range(1, 200)]
    rows += [(f"{n} pos gold", "Parts > Connectors") for n in range(1, 200)]
    model = train(labelled(*rows)).model
    names = [model.taxonomy[at].path[-1] for at in decide(model, "CAP", "RES", "RCPT").predicted]
    assert names == ["Capacitors", "Resistors", "Connectors"]


def test_held_out_scores_cannot_profit_from_memorising():
    random = np.random.default_rng(0)
    texts = ["".join(random.choice(list("bcdfghjk"), 12)) for _ in range(300)]
    rows = [(text, str(random.choice(["Left", "Right"]))) for text in texts] * 2
    held_out = train(labelled(*rows)).model.held_out
    assert (held_out.predicted == held_out.truth).mean() < 0.62


def test_half_the_makers_are_held_out_whole():
    parts = synthetic_catalogue(2000, seed=0)
    folds = make_folds(parts, seed=0)
    makers = np.array(parts["manufacturer"].to_pylist())
    assert folds.grouped_by == "manufacturer"
    assert 0.2 < folds.unseen_group.mean() < 0.8
    for maker in set(makers[folds.unseen_group]):
        assert len(set(folds.fold[makers == maker])) == 1


def test_reserved_rows_are_not_learned_and_selected_rows_do_not_calibrate():
    rows = [(f"wibble {n}", "Power > Fuses") for n in range(30)]
    rows += [(f"zorch {n}", "Power > Fuses") for n in range(30)]
    marks = {RESERVED: [True] * 30 + [False] * 30, SELECTED: [False] * 30 + [True] * 30}
    trained = train(labelled(*rows, base=500, **marks))
    assert trained.held_out_rows.max() < 500
    reserved, selected = decide(trained.model, "wibble 7", "zorch 7").confidence
    assert reserved < 0.5 < selected


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        (pa.table({"description": ["a"]}), "no labels"),
        (labelled(*[("nut", "A"), ("bolt", "B")] * 4), "Only 8 of 8 rows"),
        (labelled(*[("-", "A"), ("bolt", None)] * 40), "Only 0 of 80 rows"),
        (labelled(*[("nut", "A")] * 40), "at least two categories"),
    ],
)
def test_too_little_is_refused_with_its_cause(parts, cause):
    with pytest.raises(InputError, match=cause):
        train(parts)


def test_a_label_outside_a_given_taxonomy_is_refused():
    with pytest.raises(InputError, match="not in the taxonomy, such as 'B'"):
        train(labelled(*[("nut", "A"), ("bolt", "B")] * 20), taxonomy=Taxonomy([]).extended("A"))
