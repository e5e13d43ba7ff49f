import pytest

from partwise.workers.reader import resume_offset


@pytest.mark.parametrize(
    ("stored", "committed", "first", "expected"),
    [
        pytest.param(None, None, 0, 0, id="new deployment"),
        pytest.param(None, None, 40, 40, id="new deployment on an old topic"),
        pytest.param(50, 50, 0, 50, id="in step"),
        pytest.param(50, 30, 0, 30, id="crash before the group's commit"),
        pytest.param(30, 50, 0, 30, id="restored database"),
        pytest.param(None, 50, 0, 0, id="emptied database"),
        pytest.param(50, None, 10, 10, id="new group"),
        pytest.param(50, 30, 40, 40, id="only what is stored has expired"),
        pytest.param(30, 50, 40, None, id="restored past the retention"),
        pytest.param(None, 50, 40, None, id="emptied past the retention"),
        pytest.param(120, 120, 0, None, id="Kafka lost its tail"),
    ],
)
def test_where_a_worker_resumes(stored, committed, first, expected):
    assert resume_offset(stored, committed, first, end=100) == expected
