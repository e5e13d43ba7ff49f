"""Everything that a release has stored must still open, and mean the same. See README.md."""

import json
import re
from contextlib import closing
from pathlib import Path

import jsonschema
import msgspec
import pytest
import stored_formats as stored

from partwise.catalogue.search.database import CatalogueSearch
from partwise.catalogue.search.upkeep import Indexer
from partwise.schemas.events import DeadLetter, ReviewRequest, Verdict, json_schemas
from partwise.store import model_format
from partwise.store.postgres import queue, search_index
from partwise.store.postgres.database import Database
from partwise.store.postgres.migrate import migrate

RELEASES = sorted((Path(__file__).parent / "releases").iterdir())


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


def migrated(settings):
    with closing(Database(settings)) as database:
        migrate(database)
    return settings


@pytest.fixture
def upgraded(release, postgres):
    settings = stored.new_database(postgres)
    script = release / "database.sql"
    stored.postgres("psql", "-X", "-v", "ON_ERROR_STOP=1", "-f", script, settings.url)
    return migrated(settings)


def assert_holds(found, expected, place="it"):
    """Later releases may add keys, and processors round differently. Nothing else may differ."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert key in found, f"{place} lacks {key!r}"
            assert_holds(found[key], value, f"{place}[{key!r}]")
    elif isinstance(expected, list):
        assert len(found) == len(expected), f"{place} is {found}"
        for index, pair in enumerate(zip(found, expected, strict=True)):
            assert_holds(*pair, f"{place}[{index}]")
    else:
        close = pytest.approx(expected, abs=1e-3) if isinstance(expected, float) else expected
        assert found == close, place


def expected(release, name):
    return json.loads((release / f"expected/{name}.json").read_bytes())


def test_the_model_gives_the_same_answers(release):
    assert_holds(stored.read_model(release), expected(release, "model"))


def test_filled_in_sheets_and_guidance_say_the_same(release):
    assert_holds(stored.read_sheets(release), expected(release, "sheets"))


def test_an_upgraded_database_has_todays_schema_and_the_same_catalogue(release, upgraded, postgres):
    fresh = migrated(stored.new_database(postgres))
    assert stored.dump(upgraded, "--schema-only") == stored.dump(fresh, "--schema-only")
    assert_holds(stored.read_catalogue(upgraded), expected(release, "catalogue"))


def test_the_stored_index_finds_the_same_parts_and_follows_a_change(release, upgraded):
    assert_holds(stored.read_search(upgraded), expected(release, "search"))
    stored.ingest(release, upgraded, [b'{"id": "K-10", "description": "bush"}'], 100)
    with closing(Database(upgraded)) as database:
        Indexer().catch_up(database)
    with CatalogueSearch(upgraded) as search:
        assert [search.search(word).total for word in ("rubber", "bush")] == [0, 1]


def test_messages_that_come_again_after_an_upgrade_change_nothing(release, upgraded):
    events, verdicts = (stored.messages(release, f"parts.{name}") for name in ("new", "verdicts"))
    assert stored.ingest(release, upgraded, events)[0].keys() == {"superseded"}
    assert stored.apply_verdicts(upgraded, verdicts).keys() == {"repeated", "unknown_category"}
    assert_holds(stored.read_catalogue(upgraded), expected(release, "catalogue"))


def test_the_same_events_still_give_the_same_requests_and_dead_letters(release, database):
    _, dead = stored.ingest(release, migrated(database), stored.messages(release, "parts.new"))
    letters, requests = (
        list(map(json.loads, stored.messages(release, f"parts.{name}")))
        for name in ("dead", "review")
    )
    # Which parts are audited, and how a cause is worded, are free to change.
    assert_holds(stored.plain(dead), [{k: e[k] for k in e.keys() - {"detail"}} for e in letters])
    uncertain = [request for request in requests if request["kind"] == "uncertain"]
    with closing(Database(database)) as connection, connection.transaction() as cursor:
        asked = queue.read_open(cursor, [request["review_id"] for request in uncertain])
    assert_holds(stored.plain(asked), uncertain)


@pytest.mark.parametrize(
    ("topic", "kind"),
    [("parts.review", ReviewRequest), ("parts.verdicts", Verdict), ("parts.dead", DeadLetter)],
)
def test_every_message_is_read_whole_and_fits_the_published_schema(release, topic, kind):
    for value in stored.messages(release, topic):
        jsonschema.validate(json.loads(value), json_schemas()[topic])
        assert_holds(stored.plain(msgspec.json.decode(value, type=kind)), json.loads(value))


def test_todays_formats_have_a_fixture():
    """A release that changes a format adds a fixture, with rows in every table."""
    scripts = Path(queue.__file__).with_name("migrations").glob("*.sql")
    today = (model_format.FORMAT, search_index.FORMAT, {int(each.name[:3]) for each in scripts})

    def formats(folder):
        dump = (folder / "database.sql").read_text(encoding="utf-8")
        tables = dict(re.findall(r"(?ms)^COPY partwise\.(\w+) [^\n]*\n(.*?)^\\\.$", dump))
        assert all(tables.values())
        manifest = json.loads(next(folder.glob("model/versions/*/manifest.json")).read_bytes())
        migrations = {int(row.split("\t")[0]) for row in tables["migrations"].splitlines()}
        return manifest["format"], int(tables["search_segments"].split("\t")[1]), migrations

    assert today in list(map(formats, RELEASES))
