import pytest

from partwise.schemas.errors import InputError
from partwise.schemas.settings import DatabaseSettings, KafkaSettings


def test_names_are_checked():
    with pytest.raises(InputError, match="different names"):
        KafkaSettings("b:1", dead_topic="parts.new")
    with pytest.raises(InputError, match="only letters"):
        KafkaSettings("b:1", parts_topic="^parts.*")
    with pytest.raises(InputError, match="lower-case"):
        DatabaseSettings("postgresql://", 'x"; --')


def test_secrets_are_not_shown():
    assert "hunter2" not in repr(
        KafkaSettings("b:1", sasl_password="hunter2", tls_key_password="hunter2")
    )
