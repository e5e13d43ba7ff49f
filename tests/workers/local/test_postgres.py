from partwise.workers.local.home import temporary_home
from partwise.workers.local.postgres import LocalPostgres


def test_a_server_left_running_is_replaced():
    with temporary_home() as home, LocalPostgres(home.postgres).running() as orphan:
        pid_file = orphan.folder / "data" / "postmaster.pid"
        orphan_pid = pid_file.read_text().split()[0]
        with LocalPostgres(home.postgres).running():
            assert pid_file.read_text().split()[0] != orphan_pid
