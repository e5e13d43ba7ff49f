import httpx
import pytest

from partwise.store.models import ModelStore
from partwise.web.server import running_server


@pytest.fixture
def server(desk, model_store):
    with running_server(desk.settings, ModelStore(model_store), port=0) as started:
        yield started


@pytest.fixture
def client(server):
    with httpx.Client(base_url=server.url, trust_env=False, timeout=30) as made:
        yield made
