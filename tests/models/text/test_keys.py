import numpy as np

from partwise.models.text.keys import MISSING, KeyTable


def test_positions_survive_growth_and_storage():
    keys = np.random.default_rng(0).integers(0, 2**64, 20_000, dtype=np.uint64)
    table = KeyTable()
    for end in range(1000, 10_001, 1000):
        assert table.add(keys[:end]).tolist() == list(range(end))
    found = KeyTable(table.keys).find(keys)
    assert found.tolist() == [*range(10_000), *[MISSING] * 10_000]
