from partwise.catalogue.synthetic import synthetic_catalogue


def test_it_is_seeded_and_does_not_repeat():
    table = synthetic_catalogue(5_000, seed=1)
    assert table == synthetic_catalogue(5_000, seed=1)
    assert table["description"] != synthetic_catalogue(5_000, seed=2)["description"]
    assert len(table["id"].unique()) == 5_000
    numbers = table["mpn"].drop_null()
    assert len(numbers.unique()) == len(numbers) > 4_500
    assert {name.count(" > ") for name in table["category"].unique().to_pylist()} == {1, 2}
