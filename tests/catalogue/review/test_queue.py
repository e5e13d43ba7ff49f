from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from partwise.catalogue.review.queue import by_worth, claim_next, most_useful, offered, rank_queue
from partwise.catalogue.review.verdicts import apply_verdicts
from partwise.schemas.events import Verdict
from partwise.store.postgres.database import Database
from partwise.store.postgres.models import register_model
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


def cell(family, stem, size, wording=0):
    return Cell(family, stem, wording, size, f"{family} {stem} {wording}")


def test_answers_spread_over_predictions_then_series_then_variants():
    cells = [cell(1, "TPS54331", 20), cell(1, "TPS54332", 19), cell(1, "LM317", 8)]
    cells += [cell(2, "TPS54331", 9), cell(3, "", 1)]
    assert by_worth(cells, []) == [cells[index].review_id for index in (0, 3, 2, 1, 4)]
    answered = [Cell(1, "TPS54339", 0, 0, None)]
    assert by_worth(cells, answered)[:2] == ["2 TPS54331 0", "1 LM317 0"]
    assert by_worth([], answered) == by_worth([], []) == []


def branches(of):
    return {(of.family, length, of.stem[:length]) for length in (0, 2, 3, 4, 5, 6, 8)} | {of[:3]}


PLACES = st.tuples(st.integers(0, 2), st.text("Aé", max_size=8), st.integers(0, 1))


@given(st.dictionaries(PLACES, st.integers(1, 30), max_size=25), st.sets(PLACES, max_size=4))
def test_each_request_is_the_best_one_given_those_before_it(sizes, places):
    left = {str(place): Cell(*place, size, str(place)) for place, size in sizes.items()}
    answered = [Cell(*place, 0, None) for place in places]
    totals = Counter()
    for each in left.values():
        totals.update(dict.fromkeys(branches(each), each.size))
    covered = set().union(*map(branches, answered))
    for review_id in by_worth(list(left.values()), answered):
        worth = {key: sum(totals[b] for b in branches(c) - covered) for key, c in left.items()}
        assert worth[review_id] == max(worth.values())
        covered |= branches(left.pop(review_id))
    assert not left


def test_an_answer_stands_for_its_series_until_it_is_undone_or_a_new_model_comes(desk):
    desk.put(*series("ZQX", 12, "asdf"), *series("WQY", 6, "qwerty"))

    def first():
        return parts_of(desk, desk.run(most_useful, 1))[0][:3]

    request = desk.open()["ZQX0"]
    assert first() == "ZQX"
    desk.say(request, desk.FLAT)
    assert first() == "WQY"
    desk.say(request, answer="undo")
    assert first() == "ZQX"
    desk.say(request, desk.FLAT)
    desk.run(register_model, replace(desk.model, version="newer"))
    assert first() == "ZQX"


def test_the_order_takes_one_of_each_series_before_a_second_of_any(desk):
    desk.put(*series("ZQX", 12, "asdf"), *series("WQY", 6, "qwerty"), ("lone", "zxcv"))
    order = parts_of(desk, desk.run(most_useful, None))
    assert sorted(order) == sorted(desk.open())
    assert {part[:3] for part in order[:2]} == {"ZQX", "WQY"} and order[0].startswith("ZQX")

    alike = desk.run(read_alike, desk.open()["WQY0"], "ann", 100)
    assert {row.id for row in alike} == {f"WQY{n}" for n in range(1, 6)}


def test_every_tenth_item_is_an_audit(desk):
    desk.put(*series("ZQX", 30, "asdf"))
    desk.put(*desk.certain(10), audited=True)
    audits = set(desk.open("audit").values())
    assert [each in audits for each in desk.run(offered, 20)] == ([0] * 9 + [1]) * 2

    claimed = []
    for _ in range(20):
        desk.run(rank_queue)
        claimed.append(desk.run(claim_next, "ann"))
        desk.say(claimed[-1], desk.FLAT)
    assert sum(each in audits for each in claimed) == 2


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
                    if not (claimed := claim_next(cursor, reviewer)):
                        return mine
                mine.append(claimed)
                with database.transaction() as cursor:
                    answer = Verdict(review_id=claimed, category=desk.FLAT, reviewer=reviewer)
                    apply_verdicts(cursor, [answer])

    waiting = sorted(desk.open().values())
    with ThreadPoolExecutor(3) as pool:
        claimed = [each for mine in pool.map(work, "abc") for each in mine]
    assert sorted(claimed) == waiting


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
