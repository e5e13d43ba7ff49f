import pyarrow as pa
import pytest

from partwise.files.columns import find_columns, to_parts
from partwise.schemas.columns import ColumnChoice
from partwise.schemas.errors import InputError


def found(table, fields=None, **choice):
    return find_columns(pa.table(table), ColumnChoice(**choice), fields)


def parts(table, fields=None, **choice):
    return to_parts(pa.table(table), found(table, fields, **choice)).to_pylist()


BOM = {
    "ID": ["1", "2", "3"],
    "Part": ["R1", "C1, C2", "U$3"],
    "Package": ["0603", "0805", "SO8"],
    "Value": ["10k", "1uF", "NE555"],
    "Device": ["RESISTOR", "~", "NE555"],
    "Qty": ["1", "2", "1"],
    "Unit Price (USD)": ["0.01", "0.02", "0.50"],
    "Ordered": ["2024-01-05", "2024-01-06", "2024-02-01"],
    "Manufacturer 1": ["Yageo", "TDK", "TI"],
    "ManufacturerPartNumber": ["RC0603", "C2012", "NE555D"],
    "DigiKey#": ["311-10K-ND", "445-1-ND", "296-1-ND"],
    "Datasheet": ["http://a.example/1", "", ""],
}


def test_a_bill_of_materials_is_read_from_its_descriptive_columns():
    assert parts(BOM, fields=()) == [
        {"description": "10k\nRESISTOR\n0603", "mpn": "RC0603", "manufacturer": "Yageo"},
        {"description": "1uF\n0805", "mpn": "C2012", "manufacturer": "TDK"},
        {"description": "NE555\nSO8", "mpn": "NE555D", "manufacturer": "TI"},
    ]
    assert parts(dict(reversed(BOM.items())), fields=()) == parts(BOM, fields=())
    assert found(BOM, ()).describe().startswith("text: Value, Device, Package; part number: Manu")


def test_a_field_stays_apart_only_for_a_model_that_knows_it():
    assert dict(found(BOM).fields) == {"package": "Package", "device": "Device"}
    first = parts(BOM, fields=("package",))[0]
    assert (first["description"], first["package"]) == ("10k\nRESISTOR", "0603")


def test_further_columns_become_fields_for_training():
    table = {
        "name": ["Silver charm", "Monitor"],
        "description": ["A little angel", "23 inch"],
        "Shop Section": ["Jewellery > Charms", "Screens"],
        "url": ["http://a.example/charm", "http://b.example/monitor"],
        "value_band": ["under 25k", "over 1M"],
        "value": ["12.50", "1,200.00"],
        "weight": [0.1, 4.0],
    }
    assert list(found(table).fields) == ["name", "shop_section", "url", "value_band"]


@pytest.mark.parametrize(
    ("ids", "is_id"),
    [
        (["1", "2", "3"], False),
        (["0", "1", "2"], False),
        (["R1", "C2", "U3"], False),
        (["549", "5664", "3307"], True),
        (["1001", "1002", "1003"], True),
        (["001", "002", "003"], True),
        (["C1", "C2", "C3"], True),
    ],
)
def test_row_numbers_and_designators_are_not_ids(ids, is_id):
    table = {"id": ids, "description": ["a", "b", "c"]}
    assert found(table).id == ("id" if is_id else None)
    assert found(table, id="ID").id == "id"


@pytest.mark.parametrize(
    ("numbers", "is_id"),
    [
        (["C77006", "C389008", "C5120347"], True),
        (["400123", "400124", "400377"], True),
        (["400123", "400123", "400377"], False),
        (["1", "2", "3"], False),
        (["000010", "000020", "000030"], False),
        (["10000", "20000", "30000"], False),
        (["1.1", "1.2", "2a"], False),
        (["A-1", "A-2", "B-1"], False),
    ],
)
def test_an_item_number_is_an_id_unless_it_may_be_a_position(numbers, is_id):
    table = {"Item No.": numbers, "Item Description": ["a", "b", "c"], "Buyer": ["AB", "CD", "AB"]}
    assert found(table).id == ("Item No." if is_id else None)
    assert found(table).features == ("Item Description",)
    assert found(table | {"SKU": ["X-a", "X-b", "X-c"]}).id == "SKU"


def test_a_part_number_is_the_makers_unless_the_file_says_otherwise():
    table = {"Part Number": ["LM358", "BSS138"], "Description": ["op amp", "mosfet"]}
    assert found(table).mpn == "Part Number"
    assert found(table | {"Part Number": ["LM358CT-ND", "BSS138CT-ND"]}).mpn is None
    both = found(table | {"MPN": ["A1", "B2"]})
    assert (both.id, both.mpn) == ("Part Number", "MPN")


def test_words_among_references_are_text():
    table = {"Reference": ["USB Type A", "C1, C5", "D6"], "MPN": ["A1", "B2", "C3"]}
    assert [part["description"] for part in parts(table, ())] == ["USB Type A", None, None]


@pytest.mark.parametrize(
    "levels",
    [
        ("Segment", "Family", "Class"),
        ("Segment Name", "Family Name", "Class Name"),
        ("category", "subcategory", "sub_subcategory"),
        ("Level 1", "Level 2", "Level 3"),
        ("Category", "Category 2", "Category 3"),
        ("Class 1", "Class 2", "Class 3"),
        ("Hierarchy Level 1", "Hierarchy Level 2", "Hierarchy Level 3"),
    ],
)
def test_levels_are_recognised_and_may_stop_early(levels):
    cells = (["A", "A", None], ["B", "n/a", ""], ["C", "", ""])
    table = dict(zip(levels[::-1], cells[::-1], strict=True)) | {"text": ["x", "y", "z"]}
    assert [part["category"] for part in parts(table)] == ["A > B > C", "A", None]


def test_lengths_are_not_levels():
    table = {"text": ["x"], "category": ["Nuts"], "L1": ["12.5"], "L2": ["4"]}
    assert found(table).labels == ("category",)


@pytest.mark.parametrize(
    ("label", "path"),
    [
        ("A>B>C", "A > B > C"),
        ("A> B >C", "A > B > C"),
        (" A  >  Re\u0301sistors\u200b ", "A > Résistors"),
        ("Resistors > Power>1W", "Resistors > Power>1W"),
        ("Power >1W", "Power >1W"),
        ("DC->AC", "DC->AC"),
    ],
)
def test_paths_are_normalised(label, path):
    assert parts({"text": ["x"], "category": [label]})[0]["category"] == path


@pytest.mark.parametrize("fields", [None, (), ("family", "category_id")])
def test_labels_never_leak(fields):
    leaks = ["family", "Commodity Description", "category_id", "Sub Category", "UNSPSC code"]
    leaks += ["predicted", "accepted", "confidence", "status", "input_predicted", "level_2"]
    table = {name: ["three whole words"] for name in ["description", "segment", *leaks]}
    assert found(table, fields, label=("segment",)).features == ("description",)


def test_labels_do_not_leak_under_other_names():
    rows = range(90)
    table = {
        "description": [f"part {row}" for row in rows],
        "Group": [f"group {row % 3}" for row in rows],
        "Subgroup": [f"lone {row}" for row in rows],
        "Shelf": [f"deeper {row % 6}" for row in rows],
        "Shop": [f"shop {row % 4}" for row in rows],
    }
    assert list(found(table, label=("group",)).fields) == ["shop"]


def test_choices_override_names_and_are_checked():
    table = {"description": ["x"], "Was ist es": ["nut"], "package": ["0603"], "kind": ["A"]}
    assert parts(table, text=("was ist es",), label=("kind",)) == [
        {"description": "nut", "category": "A"}
    ]
    with pytest.raises(InputError, match="--text names 'nope', but the columns are: description"):
        found(table, text=("nope",))
    with pytest.raises(InputError, match="cannot be the label and also"):
        found(table, text=("kind",), label=("kind",))


@pytest.mark.parametrize(
    ("header", "text", "mpn", "manufacturer"),
    [
        ("Item,Qty,Reference(s),Value,LibPart,Footprint", "Value,Footprint,LibPart", None, None),
        ("Ref,Qnty,Value,Cmp name,Vendor,Manf#", "Cmp name,Value", "Manf#", None),
        (
            "Id,Designator,Package,Quantity,Designation,Supplier and ref",
            "Designation,Package",
            None,
            None,
        ),
        (
            "Comment,Description,LibRef,Manufacturer 1,Manufacturer Part Number 1,Supplier 1",
            "Description,Comment,LibRef",
            "Manufacturer Part Number 1",
            "Manufacturer 1",
        ),
        ("Mouser #,Mfr. #,Mfr.,Customer #,Description,RoHS", "Description", "Mfr. #", "Mfr."),
        ("Digi-Key Part Number,Mfg P/N,Mfg Name,Type", "Type", "Mfg P/N", "Mfg Name"),
        ("Parts,Value,MF,MP,OC_FARNELL,POPULARITY", "Value", "MP", "MF"),
        ("Pos,Menge,Bezeichnung,Gehäuse,Hersteller", "Bezeichnung,Gehäuse", None, "Hersteller"),
    ],
)
def test_the_usual_exports_need_no_flags(header, text, mpn, manufacturer):
    counting = dict.fromkeys(["Item", "Id"], ("1", "2"))
    counting |= dict.fromkeys(["Reference(s)", "Ref", "Parts"], ("R1", "C1 C2"))
    table = {name: list(counting.get(name, ["10k", "1uF"])) for name in header.split(",")}
    columns = found(table, ())
    assert (columns.id, ",".join(columns.text)) == (None, text)
    assert (columns.mpn, columns.manufacturer) == (mpn, manufacturer)
