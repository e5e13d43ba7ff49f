from contextlib import closing

import pytest

from partwise.schemas.errors import Unavailable
from partwise.store.postgres.database import Database
from partwise.store.postgres.outbox import Outbox


def test_a_request_that_arrives_after_its_withdrawal_is_withdrawn_again(desk, database):
    desk.put(("k", desk.VAGUE))
    topic = {}
    with closing(Database(database)) as connection:
        with connection.transaction() as cursor:
            cursor.execute("SELECT pg_backend_pid()")
            ((session,),) = cursor.fetchall()

        def overtaken(page):
            desk.query("SELECT pg_terminate_backend(%s, 10000)", session)
            desk.put(("k",))
            Outbox(desk.database).drain(topic.update)
            topic.update(page)

        slow = Outbox(connection)
        with pytest.raises(Unavailable):
            slow.drain(overtaken)
        assert any(topic.values())
        slow.drain(topic.update)
    assert list(topic.values()) == [None]
