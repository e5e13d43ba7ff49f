import pytest

from partwise.files.bom_file import BomFile
from partwise.schemas.bom import BomChoice
from partwise.schemas.errors import InputError

TRUCK = [("T1", "CAB", "1"), ("CAB", "F1", "2"), ("CAB", "G1", "AR"), ("T1", "W1", "6")]


@pytest.fixture
def read(tmp_path):
    def lines(text, **choice):
        (tmp_path / "bill.csv").write_text(text.replace("|", "\n"))
        found = BomFile(tmp_path / "bill.csv", BomChoice(**choice), "bill").lines
        return [(line.parent, line.item, line.quantity) for line in found if line.parent]

    return lines


@pytest.mark.parametrize(
    "text",
    [
        "parent,child,qty|T1,CAB,1|CAB,F1,2|CAB,G1,AR|T1,W1,6",
        "Assembly,Component,Qty Per|T1,CAB,1|CAB,F1,2|CAB,G1,AR|T1,W1,6",
        "Part No;Parent Part No;Menge|T1;;|CAB;T1;1|F1;CAB;2|G1;CAB;AR|W1;T1;6",
        "Level,Part Number,Qty|0,T1,|1,CAB,1|2,F1,2|Level,Part Number,Qty|2,G1,AR|1,W1,6",
        "Level,Part Number,Qty|.1,T1,1|..2,CAB,1|...3,F1,2|...3,G1,AR|..2,W1,6",
        "Item No.,Part Number,Qty|1,T1,1|1.1,CAB,1|1.1.1,F1,2|1.1.2,G1,AR|1.2,W1,6",
        "Part Number,Qty|T1,1|  CAB,1|    F1,2|    G1,AR|  W1,6",
    ],
)
def test_each_layout_gives_the_same_structure(read, text):
    assert sorted(read(text)) == sorted(TRUCK)


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("1,200|0.5|1.250", "1200|0.5|1.250"),
        ("1.200|0,5|1,250", "1200|0.5|1.250"),
        ("1 200|AR|", "1200|AR|?"),
    ],
)
def test_a_column_decides_what_its_commas_and_points_mean(read, written, plain):
    text = "parent;child;qty|" + "|".join(f"A;B;{cell}" for cell in written.split("|"))
    assert "|".join(line[2] for line in read(text)) == plain


def test_columns_can_be_named(read):
    text = "oben,unten,n|T1,CAB,1|CAB,F1,2|CAB,G1,AR|T1,W1,6"
    assert read(text, parent="oben", part="unten", quantity="n") == TRUCK


def test_a_subassembly_listed_twice_counts_its_contents_once(read):
    text = "level,part number,qty|1,AXLE,1|2,NUT,8|1,BOGIE,1|2,AXLE,2|3,NUT,"
    assert [line for line in read(text + "8") if line[1] == "NUT"] == [("AXLE", "NUT", "8")]
    with pytest.raises(InputError, match="'AXLE' is listed twice"):
        read(text + "9")


def test_a_column_path_keeps_like_named_sections_apart_and_fills_blanks_down(read):
    lines = read(
        "group,section,part_number,quantity|Front,Hub,N1,4|,,N2,1|Rear,Hub,N1,2|Rear,,N3,1"
    )
    assert [line for line in lines if line[1].startswith("N")] == [
        ("bill > Front > Hub", "N1", "4"),
        ("bill > Front > Hub", "N2", "1"),
        ("bill > Rear > Hub", "N1", "2"),
        ("bill > Rear", "N3", "1"),
    ]


@pytest.mark.parametrize("column", ["vehicle", "Model", "Product ID"])
def test_a_column_of_products_names_them(read, column):
    assert read(f"{column},part number,description|101,N1,nut|102,N1,nut") == [
        ("101", "N1", "1"),
        ("102", "N1", "1"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("parent,child,qty", "no lines"),
        ("level,part number|0,A|top,B", "Row 3 has 'top'"),
        ("price,qty|1,2", "Name them with --part"),
    ],
)
def test_refusals_name_the_file_and_the_cause(read, text, message):
    with pytest.raises(InputError, match=f"bill.csv.*{message}"):
        read(text)
