import json
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pytest
from playwright.sync_api import expect

from partwise.files.report import evaluation_report
from partwise.models.classifier.decisions import Decisions
from partwise.models.training.evaluation import evaluate
from partwise.schemas.taxonomy import Taxonomy

MARKUP = "</script><img src=x><!--"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Every part is predicted rightly, but for one that goes to the category named in markup."""
    names = [f"Fasteners > Size {size}" for size in range(400)] + [f"Other > {MARKUP}"]
    taxonomy = Taxonomy([]).extended(names)
    truth = np.array([taxonomy.find(name) for name in names], dtype=np.int32)
    decisions = Decisions.blank(len(truth), taxonomy.depth, 0)
    decisions.predicted[:] = decisions.accepted[:] = [truth[-1], *truth[1:]]
    decisions.confidence[:] = decisions.level_probabilities[:] = 0.9
    decisions.status[:] = decisions.reason[:] = 0
    ones = np.ones(len(taxonomy))
    model = SimpleNamespace(taxonomy=taxonomy, version="v1", thresholds=ones / 2, examples=ones)
    evaluation = evaluate(
        model,
        truth,
        decisions,
        title=MARKUP,
        parts=pa.table({"description": [MARKUP] * len(truth)}),
        slices={MARKUP: truth > 10},
        learning_curve=[(100, 0.0, 0.2), (400, 0.01, 0.1)],
        notes=[MARKUP],
    )
    path = tmp_path_factory.mktemp("report") / "report.html"
    evaluation_report(evaluation).write(path)
    return path


def test_text_stays_text_and_the_figures_are_beside_the_page(report):
    assert "<img" not in report.read_text(encoding="utf-8")
    figures = json.loads(report.with_suffix(".json").read_bytes())
    assert (figures["title"], figures["headline"]["error"]["value"]) == (MARKUP, 1 / 401)


def test_the_page_works_in_a_browser(report, open_report):
    with open_report(report) as page:
        expect(page.locator("svg")).to_have_count(5)

        page.get_by_role("button", name="Recall").click()
        expect(page.locator("#category-table tbody .leaf").first).to_have_text("Size 0")
        page.get_by_label("Search categories").fill("img")
        expect(page.locator("#category h3 .leaf")).to_have_text(MARKUP)
        expect(page.locator("#threshold-plot polyline")).to_have_count(3)

        expect(page.locator("#matrix td")).to_have_text(["399", "1", "", "1"])
        page.locator("#matrix tbody").get_by_role("button", name="Fasteners").click()
        expect(page.locator("#matrix tbody tr")).to_have_count(21)
        expect(page.locator("#mistakes .leaf")).to_have_text(["Size 0", MARKUP])
