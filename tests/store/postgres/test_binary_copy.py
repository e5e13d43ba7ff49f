import io
from contextlib import closing

import numpy as np
import pyarrow as pa

from partwise.store.postgres.binary_copy import copy_data, halfvecs, jsonb, numbers
from partwise.store.postgres.database import Database
from partwise.store.postgres.migrate import migrate


def test_postgres_reads_back_every_kind_of_column(database):
    data = copy_data(
        [
            pa.array(["skipped", "", None, "\\N\t22µF\n"]).slice(1),
            numbers(np.array([-1, 0, 2**40]), ">i8", present=pa.array([True, False, True])),
            jsonb(pa.array([b'{"a": [1]}', None, b"{}"])),
            halfvecs(np.array([[0.5, -1], [0, 0], [0, 0.25]], np.float32)),
        ]
    )
    with closing(Database(database)) as connection:
        migrate(connection)
        with connection.transaction() as cursor:
            cursor.execute("CREATE TABLE t (a text, b bigint, c jsonb, d halfvec)")
            cursor.copy_expert("COPY t FROM STDIN (FORMAT binary)", io.BytesIO(data))
            cursor.execute("TABLE t")
            assert cursor.fetchall() == [
                ("", -1, {"a": [1]}, "[0.5,-1]"),
                (None, None, None, None),
                ("\\N\t22µF\n", 2**40, {}, "[0,0.25]"),
            ]
