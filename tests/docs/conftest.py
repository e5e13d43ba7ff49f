"""The pages of the manual, as the tests read them."""

import re
from dataclasses import dataclass
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]
_FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Page:
    path: Path

    @property
    def blocks(self):
        """The language and text of each fenced block."""
        return _FENCE.findall(self.path.read_text(encoding="utf-8"))

    @property
    def prose(self):
        return _FENCE.sub("", self.path.read_text(encoding="utf-8"))

    @property
    def spans(self):
        """The inline code."""
        return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", self.prose)]

    @property
    def anchors(self):
        """As GitHub makes them from the headings."""
        headings = re.findall(r"^#+ (.*)", self.prose, re.MULTILINE)
        return {re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in headings}

    def linked(self, target):
        return Page((self.path.parent / target).resolve()) if target else self


PAGES = [
    REPOSITORY / "README.md",
    REPOSITORY / "CHANGELOG.md",
    *sorted(REPOSITORY.glob("docs/*.md")),
]


@pytest.fixture(params=PAGES, ids=lambda path: path.name)
def page(request):
    return Page(request.param)
