import pytest

from partwise.files.concepts_file import read_concepts
from partwise.schemas.errors import InputError


def test_reads_a_file_saved_with_a_byte_order_mark(tmp_path):
    (tmp_path / "c.toml").write_text('aero = ["fairing", "air dam"]\r\n', encoding="utf-8-sig")
    assert read_concepts(tmp_path / "c.toml") == {"aero": ("fairing", "air dam")}


@pytest.mark.parametrize(
    "data", [b'a = "x"', b"a: x", b"a = [1]", b"\xff", b"a = " + b"[" * 9999], ids=len
)
def test_anything_else_is_refused_with_an_example(tmp_path, data):
    (tmp_path / "c.toml").write_bytes(data)
    with pytest.raises(InputError, match="must be like"):
        read_concepts(tmp_path / "c.toml")
