import pytest

from partwise.schemas.errors import InputError
from partwise.schemas.taxonomy import NO_CATEGORY, Category, Taxonomy, split_path


def taxonomy_of(*labels):
    return Taxonomy([]).extended(labels)


def test_one_name_under_two_parents_is_two_categories():
    taxonomy = taxonomy_of("Power > Accessories", "Connectors > Accessories")
    first, second = map(taxonomy.find, ("Power > Accessories", "Connectors > Accessories"))
    assert first != second
    assert taxonomy[first].id != taxonomy[second].id
    assert taxonomy.find("Accessories") == NO_CATEGORY


@pytest.mark.parametrize(
    ("label", "path"),
    [
        ("Power > Converters > AC/DC", ("Power", "Converters", "AC/DC")),
        ('Nuts, Locking "Nyloc"', ('Nuts, Locking "Nyloc"',)),
        ("  Resistors  >  Power >1W > ", ("Resistors", "Power >1W")),
    ],
)
def test_paths_split_only_at_a_spaced_sign(label, path):
    assert split_path(label) == path


def test_case_does_not_make_a_second_category():
    assert taxonomy_of("A > Bolts", "a > BOLTS", "a > Nuts").names == ["A", "A > Bolts", "A > Nuts"]


def test_ids_do_not_depend_on_the_other_categories():
    before, after = taxonomy_of("M > X"), taxonomy_of("A > First", "M > X")
    assert before[before.find("M > X")].id == after[after.find("M > X")].id


def test_retiring_a_parent_retires_its_children():
    taxonomy = Taxonomy([Category("1", ("A",), retired=True), Category("2", ("A", "B"))])
    assert taxonomy[taxonomy.find("2")].retired


def test_an_id_names_one_category():
    with pytest.raises(InputError, match="names both"):
        Taxonomy([Category("1", ("A",)), Category("1", ("B",))])


def test_depth_is_limited():
    with pytest.raises(InputError, match="17 levels"):
        taxonomy_of(" > ".join("x" * 17))
