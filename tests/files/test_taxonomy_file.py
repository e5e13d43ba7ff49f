import pytest

from partwise.files.taxonomy_file import read_taxonomy
from partwise.schemas.errors import InputError
from partwise.schemas.taxonomy import Category


def taxonomy(tmp_path, text):
    (tmp_path / "taxonomy.csv").write_text(text, encoding="utf-8")
    return read_taxonomy(tmp_path / "taxonomy.csv")


@pytest.mark.parametrize(
    "text",
    [
        'id,path,synonyms,retired\n01,A > B,"x; y",\n2,C,,yes\n',
        "Our tree\n\nCode;Level 1;Level 2;Aliases;Retired\n01;A;B;x|y;no\n2;C;;;TRUE\nTotal;2\n",
        '{"id": "01", "category": "A>B", "synonyms": ["x", "y"]}\n'
        '{"id": 2, "category": "C", "retired": true}\n',
        "id,path,synonyms,retired\n01,A > B,x,\n2,C,,1\n01,a > b,y,\n",
    ],
)
def test_every_form_gives_the_same_tree(tmp_path, text):
    tree = taxonomy(tmp_path, text)
    assert tree.names == ["A", "A > B", "C"]
    assert list(tree)[1:] == [
        Category("01", ("A", "B"), ("x", "y")),
        Category("2", ("C",), (), True),
    ]


def test_a_path_alone_is_enough(tmp_path):
    text = "path,id,synonyms\nA > B,1,x\nA > C,2,y\nA > D,3,z\n\nNuts,,\nF > G,,\n"
    assert taxonomy(tmp_path, text).names == ["A", "A > B", "A > C", "A > D", "F", "F > G", "Nuts"]
    assert taxonomy(tmp_path, "path\nNuts, Locking\n").names == ["Nuts, Locking"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,path\n1,A\n1,B\n", "Id '1' names both"),
        ("id,path\n1,A\n2,A\n", "Rows 2 and 3 disagree"),
        ("path,retired\nA,maybe\n", "write yes or no"),
        ("id,name\n1,A\n", "needs a column `path`"),
        ("id,path\n", "no categories"),
    ],
)
def test_faults_are_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        taxonomy(tmp_path, text)
