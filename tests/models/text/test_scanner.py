from decimal import Decimal

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from partwise.models.text.scanner import (
    CODE,
    MAX_CELL_BYTES,
    NUMBER,
    PART_NUMBER,
    QUANTITY,
    WORD,
    scan,
)


def forms(text):
    return scan([pa.array([text], pa.string())]).normal_forms().to_pylist()


@pytest.mark.parametrize(
    ("normal", "spellings"),
    [
        ("22uF", ["22µF", "22μF", "22uF", "22UF", "22ΜF", "22 uF", "0.022mF", "２２ｕＦ"]),
        (
            "4.7kohm",
            ["4k7", "4K7Ω", "4.7kΩ", "4.7k\u2126", "4.7 kOhm", "4.7K OHM", "4,7k", "4700R"],
        ),
        ("1mohm", ["1mΩ", "1 mOhm", "0.001 ohm"]),
        ("1Mohm", ["1MΩ", "1M ohm", "1meg", "1M0"]),
        ("100mW", ["1/10W", "0.1 W", "100MW"]),
        ("220mA", ["220MA", "0.22A", ".22A"]),
        ("3.3V", ["3V3", "3.30VDC", "3300mV"]),
        ("0.25in", ['1/4"', "¼″", "0.250 inch"]),
        ("85degC", ["85℃", "85°C", "85 ºC"]),
        ("10pin", ["10P", "10POS", "10 pins"]),
        ("creme", ["Crème", "CRE\u0300ME", "cr\u200beme"]),
    ],
)
def test_spellings_share_one_normal_form(normal, spellings):
    assert {tuple(forms(text)) for text in spellings} == {(normal,)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("SOT-23,50V", ["sot", "23", "50V"]),
        ("0603 V", ["0603", "v"]),
        ("M6x20", ["m6", "20"]),
        ("washer M8/8.4mm", ["washer", "m8", "8.4mm"]),
        ("1N4148 2N7002", ["1n4148", "2n7002"]),
        ("5,000 cycles", ["5000", "cycles"]),
        ("2 in 1", ["2", "in", "1"]),
        ("插件", ["插", "件"]),
    ],
)
def test_tokens(text, expected):
    assert forms(text) == expected


def test_kinds_and_spans():
    scanned = scan([pa.array(["Cap 22µF X7R 0805"]), pa.array([" GRM-21/B\nAB 1"])], 1)
    assert scanned.tokens["kind"].tolist() == [WORD, QUANTITY, CODE, NUMBER, *[PART_NUMBER] * 2]
    assert scanned.normal_forms().to_pylist()[4:] == ["grm21b", "ab1"]
    spans = scanned.sources(np.array([0, 1, 2, 4, 5]), np.array([0, 1, 3, 4, 5]))
    assert spans.to_pylist() == ["Cap", "22µF", "X7R 0805", "GRM-21/B", "AB 1"]


def test_a_null_is_empty_even_if_it_kept_its_bytes():
    text = pa.array(["hidden", "shown"])
    masked = pa.Array.from_buffers(pa.string(), 2, [pa.py_buffer(b"\x02"), *text.buffers()[1:]])
    assert scan([masked]).normal_forms().to_pylist() == ["shown"]


@pytest.mark.parametrize("piece", ["¼", "\ufdfa", "1%", "㏂", "9", "中", "1n "])
def test_text_that_grows_when_folded_fits(piece):
    scanned = scan([pa.array([piece * 5000, "end"])])
    assert scanned.normal_forms().to_pylist()[-1] == "end"
    assert scanned.tokens["end"].max() <= MAX_CELL_BYTES + 3


@given(st.integers(1, 99_999), st.integers(0, 4), st.sampled_from(["F", "ohm"]))
def test_a_quantity_keeps_its_value(digits, places, unit):
    value = Decimal(digits).scaleb(-places)
    (form,) = forms(f"{value:f}u{unit}")
    number = form.removesuffix(unit)
    power = {"p": -12, "n": -9, "u": -6, "m": -3}.get(number[-1], 0)
    assert Decimal(number.rstrip("pnum")).scaleb(power) == value.scaleb(-6)


TEXTS = st.text() | st.text('0123456789.,/xkKmMuµΩFV -\n"%¼中')


@given(st.lists(TEXTS, min_size=1, max_size=5))
def test_a_cell_scans_the_same_alone_and_spans_stay_inside_it(texts):
    together = scan([pa.array(texts, pa.string())])
    together.normal_forms().validate(full=True)
    for row, text in enumerate(texts):
        tokens = together.tokens[together.starts[row] : together.starts[row + 1]]
        assert tokens["hash"].tolist() == scan([pa.array([text])]).tokens["hash"].tolist()
        assert all(
            0 <= start < end <= len(text.encode()) for start, end in tokens[["start", "end"]]
        )
