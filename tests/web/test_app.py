"""The HTTP API, through a real server on loopback."""

import httpx
import jsonschema
import pytest

from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.schemas.errors import InputError
from partwise.web.guard import MAX_BODY_BYTES
from partwise.web.server import running_server

FLAT = "Fasteners > Washers > Flat"


@pytest.fixture
def call(client):
    """Calls the API, and checks both bodies against its OpenAPI document."""
    document = client.get("/openapi.json").json()

    def check(body, described):
        schema = described["content"]["application/json"]["schema"]
        jsonschema.validate(body, schema | {"components": document["components"]})

    def send(path, body=None, **parameters):
        method = "get" if body is None else "post"
        operation = document["paths"][path][method]
        if body is not None:
            check(body, operation["requestBody"])
        reply = client.request(method, path, json=body, params=parameters).raise_for_status()
        check(reply.json(), operation["responses"]["200"])
        return reply.json()

    return send


def test_a_request_is_taken_answered_fetched_and_corrected(desk, call):
    desk.put(("a/b?c", desk.VAGUE))
    offer = call("/api/review/next", {"reviewer": "ann"})
    assert offer["open"] == {"uncertain": 1, "audit": 0}
    assert call("/api/review/next", {"reviewer": "bob"})["item"] is None

    verdict = {"review_id": offer["item"]["request"]["review_id"], "reviewer": "ann"}
    results = call("/api/verdicts", [verdict | {"category": "No"}, verdict | {"category": FLAT}])
    assert [each["outcome"] for each in results] == ["unknown_category", "applied"]

    first = call("/api/taxonomy")[0]
    call("/api/corrections", {"id": "a/b?c", "category": first["id"], "reviewer": "bob"})
    part = call("/api/part", id="a/b?c")
    assert (part["category"], part["status"], part["reviewer"]) == (
        *first["path"],
        "partial",
        "bob",
    )
    assert [each["category"] for each in part["verdicts"]] == [*first["path"], FLAT]


def test_an_audit_gives_no_hint_of_the_answer(desk, call):
    desk.put(*desk.certain(1), audited=True)
    item = call("/api/review/next", {"reviewer": "ann"})["item"]
    assert item["request"].keys() == {"review_id", "kind", "part", "candidates"}
    assert not item["alike"] and not item["precedents"]
    candidates = item["request"]["candidates"]
    assert candidates == sorted(candidates, key=lambda each: each["category"].casefold())
    assert all(each.keys() == {"category", "category_id"} for each in candidates)


def test_an_uncertain_part_comes_with_labelled_parts_like_it(desk, call, wait_for):
    desk.put(*((part, "capacitor 10uF 16V", f"ZQX12-{part}", "Qwx") for part in "ab"))
    first = call("/api/review/next", {"reviewer": "ann"})["item"]["request"]
    desk.say(first["review_id"], FLAT)

    def shown():
        return call("/api/review/next", {"reviewer": "ann"})["item"]["precedents"]

    wait_for(lambda: len(shown()) >= 2)
    answered, trained_on, *_ = shown()
    assert (answered["category"], answered["reviewer"]) == (FLAT, "ann")
    assert "Capacitors" in trained_on["category"] and trained_on["reviewer"] is None


def test_classify_agrees_with_the_model_and_stores_nothing(desk, call, client, model):
    rows = synthetic_catalogue(20, seed=4).drop_columns("category")
    *answers, vague = call("/api/classify", [*rows.to_pylist(), {"id": 1, "description": "asdf"}])
    expected = [model.taxonomy.names[index] for index in model.decide(rows).predicted]
    assert [each["predicted"] for each in answers] == expected
    assert (vague["status"], vague["accepted"]) == ("review", "")
    assert client.post("/api/classify", json=[{"description": "nut"}]).json()[0]["id"] == "0"
    assert not desk.query("SELECT FROM catalogue")


def test_bad_input_gets_its_cause(client):
    as_json = {"content-type": "application/json"}
    for path, body, status, cause in [
        ("/api/verdicts", b"{", 400, "cannot be read"),
        ("/api/verdicts", b'[{"x":' + b"[" * 200_000, 400, "cannot be read"),
        ("/api/verdicts", b'[{"review_id": "1"}]', 400, "reviewer"),
        ("/api/review/next", b'{"reviewer": "a\\u0000"}', 400, "reviewer"),
        ("/api/review/skip", b'{"reviewer": "ann"}', 400, "review_id"),
        ("/api/classify", b'[{"mpn": "X"}, {"id": 1}]', 400, "Part 1: No description"),
        ("/api/classify", b" " * (MAX_BODY_BYTES + 1), 413, "limit"),
    ]:
        reply = client.post(path, content=body, headers=as_json)
        assert (reply.status_code, cause in reply.json()["detail"]) == (status, True), reply.text
    assert client.get("/api/part", params={"id": "absent"}).status_code == 404
    assert client.get("/api/part", params={"id": "a\0"}).status_code == 400
    assert "<script>" not in client.get("/part", params={"id": '"><script>'}).text


def test_other_sites_can_neither_post_nor_rebind_their_name(desk, client, server):
    desk.put(("k", desk.VAGUE))
    body = [{"review_id": desk.open()["k"], "category": FLAT, "reviewer": "ann"}]
    for headers, status in [
        ({"origin": "http://other.invalid"}, 403),
        ({"origin": "null"}, 403),
        ({"origin": "http://127.0.0.1:1", "sec-fetch-site": "same-site"}, 403),
        ({"host": "other.invalid", "origin": "http://other.invalid"}, 403),
        ({"content-type": "text/plain"}, 415),
    ]:
        assert client.post("/api/verdicts", json=body, headers=headers).status_code == status
    assert client.get("/api/taxonomy", headers={"host": "other.invalid"}).status_code == 403
    assert desk.open()
    assert client.post("/api/verdicts", json=body, headers={"origin": server.url}).is_success
    assert not desk.open()


def test_with_a_password_everything_but_the_probe_needs_it(desk):
    with (
        pytest.raises(InputError, match="at least 16"),
        running_server(desk.settings, None, password="short"),
    ):
        pass
    password = "correct horse: battery"
    with (
        running_server(desk.settings, None, port=0, password=password) as server,
        httpx.Client(base_url=server.url, trust_env=False) as client,
    ):
        for path in ("/", "/api/taxonomy", "/openapi.json", "/static/base.css"):
            assert client.get(path).status_code == 401
            assert client.get(path, auth=("ann", "wrong")).status_code == 401
            assert client.get(path, auth=("ann", password)).status_code == 200
        bearer = {"authorization": f"Bearer {password}", "host": "parts.invalid"}
        assert "--model" in client.post("/api/classify", json=[], headers=bearer).json()["detail"]
        assert client.get("/healthz").status_code == 200
