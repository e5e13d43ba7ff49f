from contextlib import closing

import pytest

from partwise.schemas.errors import InputError, ServiceError, Unavailable
from partwise.schemas.settings import DatabaseSettings
from partwise.store.postgres.database import Database


@pytest.mark.parametrize(
    ("sqlstate", "kind"),
    [
        ("40P01", Unavailable),
        ("53100", Unavailable),
        ("54000", ServiceError),
        ("42501", ServiceError),
    ],
)
def test_retries_are_chosen_by_sqlstate(query, sqlstate, kind):
    with pytest.raises(ServiceError) as caught:
        query(f"DO $$ BEGIN RAISE SQLSTATE '{sqlstate}'; END $$")
    assert caught.type is kind


def test_a_lost_connection_is_reopened(database):
    with closing(Database(database)) as connection:
        with pytest.raises(Unavailable), connection.transaction() as cursor:
            cursor.execute("SELECT pg_terminate_backend(pg_backend_pid())")
        with connection.transaction() as cursor:
            cursor.execute("SELECT 1")
            assert cursor.fetchall() == [(1,)]


def test_no_query_is_compiled(query):
    assert query("SELECT reset_val, setting FROM pg_settings WHERE name = 'jit'") == [("on", "off")]


def test_a_malformed_url_is_not_quoted():
    settings = DatabaseSettings("postgres:/user:hunter2@host/name")
    with pytest.raises(InputError) as caught:
        Database(settings)
    assert "hunter2" not in str(caught.value) + repr(settings)
