import pytest
from hypothesis import given
from hypothesis import strategies as st

from partwise.models.search.syntax import MAX_DEPTH, MAX_LENGTH, Piece, QueryError, parse


def shape(tree):
    if isinstance(tree, Piece):
        return f"{tree.filter}:{tree.text}" if tree.filter else tree.text
    return (tree.operator, *map(shape, tree.operands))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("a b OR NOT c d", ("OR", ("AND", "a", "b"), ("AND", ("NOT", "c"), "d"))),
        ("a AND (b OR c)", ("AND", "a", ("OR", "b", "c"))),
        ("fairing and not bracket", ("AND", "fairing", ("NOT", "bracket"))),
        ("not working", ("AND", "not", "working")),
        ("and gate", ("AND", "and", "gate")),
        ("NOT 4.7 k Ohm cap", ("AND", ("NOT", "4.7 k Ohm"), "cap")),
        ('hose 1/2" clamp', ("AND", "hose", '1/2"', "clamp")),
        ('"SOT 23" “hex nut”', ("AND", "SOT 23", "hex nut")),
        ('Category:"A > B" @aero', ("AND", "category:A > B", "concept:aero")),
        ("nut - M6 24nC@10V", ("AND", "nut", "M6", "24nC@10V")),
    ],
)
def test_reads(query, expected):
    assert shape(parse(query)) == expected


@pytest.mark.parametrize(
    ("query", "position", "problem"),
    [
        ("", 0, "needed"),
        ("nut AND", 7, "needed"),
        ("nut OR OR bolt", 7, "needed"),
        ("nut (hex OR", 11, "needed"),
        ("nut (hex", 4, "never closed"),
        ("nut) hex", 3, "closes nothing"),
        ('nut "hex', 4, "no partner"),
        ("maker: x", 6, "colon"),
        ("a\0", 1, "not text"),
        ("(" * 200 + "a", MAX_DEPTH + 1, "nested"),
        ("NOT " * 100 + "a", 4 * (MAX_DEPTH + 1), "nested"),
        ("a " * 100, 80, "40 terms"),
        ("a" * 10**6, MAX_LENGTH, "characters"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_points_at_the_fault(query, position, problem):
    with pytest.raises(QueryError, match=problem) as raised:
        parse(query)
    assert raised.value.position == position
    assert str(raised.value).splitlines()[-1] == "  " + " " * min(position, 50) + "^"


@given(st.lists(st.sampled_from(["a", "b7", "10uF"]), min_size=2, max_size=9))
def test_and_may_be_left_out(words):
    assert shape(parse(" AND ".join(words))) == shape(parse("  ".join(words)))
