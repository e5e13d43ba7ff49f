"""Queries, parsed, compiled and run on a small catalogue."""

from fuzzing import damaged

from partwise.catalogue.search.file import FileSearch
from partwise.catalogue.synthetic import synthetic_catalogue

QUERIES = [
    'capacitor 10uF AND (0805 OR 0603) NOT "thin film"',
    "maker:Oxenfold pn:AB* category:Passives 4.7 k Ohm ±1%",
    'washer M8/8.4mm or tube 1/2" @fasteners',
    "resistor " + "capacitors" * 20,
    "1,5e3 Ω 3x10-20mm -40℃~+85℃ 螺母",
]
PIECES = [
    *'()"“”@*/,.-:±\\\0\t\u0301ßİ½²',
    " OR ",
    " NOT ",
    "pn:",
    "1e999",
    "0/0",
    "9" * 40,
    "1e-999F",
]


class Target:
    def __init__(self, folder):
        self._search = FileSearch(synthetic_catalogue(300, seed=0), home=folder)
        # Learning and compiling are no part of any query's time.
        for query in ("nut", "capcitor 10uF maker:Oxenfold pn:AB"):
            self._search.search(query)

    def case(self, draw):
        pieces = [piece.encode() for piece in PIECES]
        data = damaged(draw.choice(QUERIES).encode(), pieces, draw)
        # A command line hands over bytes that are not text as surrogates.
        return data.decode(errors=draw.choice(["ignore"] * 9 + ["surrogateescape"]))

    def bombs(self):
        yield "long", "a" * 10_000_000
        yield "deep", "(" * 200 + "a" + ")" * 200
        yield "negated", "NOT " * 120 + "a"
        yield "many terms", "a b " * 120

    def read(self, query):
        assert 0 <= self._search.search(query).total <= 300
