import numpy as np
import pytest

from partwise.models.text.key_map import build_map, look_up


def test_each_key_has_its_value_and_every_other_key_the_last():
    keys = np.random.default_rng(0).integers(0, 2**64, 60_000, dtype=np.uint64)
    keys[-1] = 0  # What an empty slot holds.
    for count in (*range(70), 50_000):
        key_map = build_map(keys[:count], np.append(np.arange(count), -7))
        found = np.empty(len(keys), np.int64)
        look_up(key_map, keys, found)
        assert (found[:count] == np.arange(count)).all() and (found[count:] == -7).all()


def test_a_repeated_key_is_refused():
    with pytest.raises(ValueError, match="distinct"):
        build_map(np.array([5, 5], np.uint64), np.arange(3))
