from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from partwise.catalogue.queue import by_worth, claim_next, most_useful, offered, rank_queue
from partwise.store.postgres.database import Database
from partwise.store.postgres.queue import Cell, read_alike, skip


def series(name, size, text):
    return [(f"{name}{n}", text, f"{name}12", "Qwx") for n in range(size)]


def parts_of(desk, review_ids):
    part_of = {
        request: part
        for kind in ("uncertain", "audit")
        for part, request in desk.open(kind).items()
    }
    return [part_of[review_id] for review_id in review_ids]


def test_large_groups_come_first_and_answers_spread_over_groups():
    cells = [Cell(1, 10 + n, 20, f"large{n}") for n in range(3)]
    cells += [Cell(2, 20, 30, "medium"), Cell(None, 30, 2, "small")]
    assert list(by_worth(cells, [])) == ["large0", "medium", "large1", "large2", "small"]
    assert next(by_worth(cells, [(1, 10)])) == "medium"


def test_the_order_takes_one_of_each_series_before_a_second_of_any(desk):
    desk.put(*series("ZQX", 12, "asdf"), *series("WQY", 6, "qwerty"), ("lone", "zxcv"))
    order = parts_of(desk, desk.run(most_useful, None))
    assert sorted(order) == sorted(desk.open())
    assert {part[:3] for part in order[:2]} == {"ZQX", "WQY"} and order[0].startswith("ZQX")

    alike = desk.run(read_alike, desk.open()["WQY0"], "ann", 100)
    assert {row.id for row in alike} == {f"WQY{n}" for n in range(1, 6)}


def test_every_fifth_item_is_an_audit(desk):
    desk.put(*series("ZQX", 20, "asdf"))
    desk.put(*desk.certain(10), audited=True)
    audits = set(desk.open("audit").values())
    assert [each in audits for each in desk.run(offered, 10)] == [0, 0, 0, 0, 1] * 2

    given = []
    for _ in range(10):
        desk.run(rank_queue)
        given.append(desk.run(claim_next, "ann", given))
    assert sum(each in audits for each in given) == 2


def test_a_request_waits_while_it_would_give_away_the_answer_to_an_audit(desk):
    desk.put(("k", "capacitor 10uF"), audited=True)
    audit = desk.open("audit")["k"]
    assert "k" in desk.open()
    assert desk.run(offered, None) == [audit]
    assert desk.run(claim_next, "ann") == audit
    assert desk.run(claim_next, "bob") is None


def test_reviewers_never_get_the_same_request(desk):
    desk.put(*series("ZQX", 24, "asdf"))
    desk.run(rank_queue)

    def work(reviewer):
        mine = []
        with closing(Database(desk.settings)) as database:
            while True:
                with database.transaction() as cursor:
                    if not (claimed := claim_next(cursor, reviewer, mine)):
                        return mine
                    mine.append(claimed)

    with ThreadPoolExecutor(3) as pool:
        claimed = [each for mine in pool.map(work, "abc") for each in mine]
    assert sorted(claimed) == sorted(desk.open().values())


def test_a_claim_survives_a_reload_and_ends_with_a_skip_or_with_time(desk):
    desk.put(("k", desk.VAGUE))
    request = desk.run(claim_next, "ann")
    assert desk.run(claim_next, "ann") == request == desk.open()["k"]
    assert desk.run(claim_next, "bob") is None
    desk.run(skip, request, "ann")
    assert desk.run(claim_next, "ann") is None
    assert desk.run(claim_next, "bob") == request
    desk.query("UPDATE claims SET until = now()")
    assert desk.run(claim_next, "cat") == request
