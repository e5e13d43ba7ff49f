from partwise.catalogue.part_events import part_events, part_labels
from partwise.files.parts_file import PartsFile


def events(tmp_path, text, source=None):
    file = tmp_path / "parts.csv"
    file.write_text(text)
    return [event for _, event in part_events(PartsFile(file, labelled=False), source)]


def test_a_derived_id_follows_what_describes_the_part(tmp_path):
    header = "ID,Designator,Description,Finish,Qty\n"
    zinc, brass, _ = events(
        tmp_path, header + "1,C1,nut,zinc,4\n2,C2,nut,brass,4\n3,C3,pin,tin,1\n"
    )
    moved, *_ = events(tmp_path, header + "1,R9,nut,brass,8\n2,R10,bolt,tin,1\n3,R11,pin,tin,1\n")
    assert zinc["id"] != brass["id"] == moved["id"]
    kept = {"input_id": "1", "designator": "R9", "qty": "8", "finish": "brass"}
    assert moved == {"id": brass["id"], "description": "nut"} | kept


def test_a_given_source_displaces_the_column_without_losing_it(tmp_path):
    (event,) = events(tmp_path, "id,source,description,category\nA1,shop,nut,Nuts\n", "acme")
    kept = {"input_source": "shop", "category": "Nuts"}
    assert event == {"id": "A1", "source": "acme", "description": "nut"} | kept
    assert events(tmp_path, "id,source,description\nA1,shop,nut\n", "")[0]["source"] == ""
    assert events(tmp_path, "id,source,description\n", "acme") == []


def test_a_label_has_the_key_of_its_rows_event(tmp_path):
    text = "sku,source,description,category\nA1,shop,nut,Nuts\n,,bolt,Bolts\nB2,shop,pin,\n"
    for source in (None, "acme"):
        *labelled, _ = events(tmp_path, text, source)
        labels = part_labels(PartsFile(tmp_path / "parts.csv"), source)
        assert [label for _, label in labels] == [
            (event.get("source", ""), event["id"], event["category"]) for event in labelled
        ]
