"""The search API, and its page in Chromium."""

import uuid
from contextlib import closing

import httpx
import pytest
from playwright.sync_api import expect

from partwise.catalogue.ingest import Change, Ingest, classify_changes
from partwise.catalogue.search.bom import import_bom
from partwise.catalogue.search.database import CatalogueSearch
from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.schemas.bom import BomLine
from partwise.schemas.events import Part
from partwise.schemas.settings import DatabaseSettings
from partwise.web.server import running_server

HOSTILE = '<img src=x onerror="document.title=1">'
PARTS = [
    Part("", "f1", "FAIRING, ROOF", "N33-1"),
    Part("a&b", "f/2#", f"FRNG, ROOF {HOSTILE}", "N33-2", HOSTILE),
    *(Part("", **row) for row in synthetic_catalogue(600, 5).drop_columns("category").to_pylist()),
]


@pytest.fixture(scope="module")
def url(postgres, model, tmp_path_factory):
    settings, topic = DatabaseSettings(postgres.url, f"test_{uuid.uuid4().hex}"), uuid.uuid4()
    with pytest.MonkeyPatch.context() as patch, running_server(settings, None, port=0) as server:
        patch.setenv("PARTWISE_HOME", str(tmp_path_factory.mktemp("home")))
        ingest = Ingest(settings, topic)
        with closing(ingest.database), CatalogueSearch(settings) as catalogue:
            changes = [Change(part, False, 0, 0, 0) for part in PARTS]
            ingest.store(classify_changes(model, topic, changes), {}, {})
            import_bom(catalogue, "bill", [BomLine("V1", "N33-2", "N33-2", None, "2")])
        yield server.url


def test_the_api(url):
    with httpx.Client(base_url=f"{url}/api", timeout=60, trust_env=False) as client:

        def get(path, status=200, **parameters):
            response = client.get(path, params=parameters)
            assert response.status_code == status, response.text
            return response.json()

        assert [hit["id"] for hit in get("search", q="fairing")["hits"]] == ["f1", "f/2#"]
        assert len(get("similar", id="f1", limit=200)["hits"]) == 200
        assert get("where-used", q="fairing")["products"] == ["V1"]
        assert get("synonyms", word="fairing")[0]["variant"] == "frng"
        assert "never closed" in get("search", 400, q="(nut")["detail"]
        assert get("search", q="nut", offset=10**9)["hits"] == []
        assert get("similar", id="f1", offset=10**9)["hits"] == []
        assert "Parameter limit" in get("search", 400, q="nut", limit=10**6)["detail"]
        get("similar", 404, id="nobody")


def test_the_page(url, browser):
    with browser.new_page() as page:

        def search(query):
            page.get_by_label("Query").fill(query)
            page.keyboard.press("Enter")

        page.goto(f"{url}/search")
        search("fairing")
        expect(page.locator("mark")).to_have_text(["FAIRING", "FRNG"], timeout=60_000)
        second = page.locator("ol > li").nth(1)
        expect(second).to_contain_text("learned abbreviation of fairing")
        expect(second).to_contain_text(HOSTILE)
        assert page.locator("main img").count() == 0
        second.get_by_role("link", name="Similar").click()
        expect(page.locator("#total")).to_contain_text("the most like f/2# first")

        page.get_by_role("link", name="new search").click()
        search("passives OR nut")
        facet = page.get_by_label("Categories").get_by_role("link", name="Passives")
        count = facet.locator(".quiet").inner_text()
        facet.click()
        expect(page.locator("#total")).to_have_text(f"{count} parts")
        expect(page.get_by_label("Categories")).to_contain_text("Capacitors")
        first = page.locator(".about a:first-child").all_inner_texts()
        page.get_by_role("link", name="Next").click()
        expect(page.get_by_role("link", name="Previous")).to_be_visible()
        assert len({*first, *page.locator(".about a:first-child").all_inner_texts()}) == 50

        page.goto(f"{url}/search?q=fairing+77uF")
        page.get_by_role("link", name="fairing", exact=True).click()
        expect(page.locator("#total")).to_have_text("2 parts")

        search(f"({HOSTILE}")
        expect(page.get_by_role("alert")).to_contain_text("^")
        assert page.locator("main img").count() == 0
