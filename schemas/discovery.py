"""What grouping found. This is also the layout of its report's JSON file."""

from typing import Any

import msgspec

from partwise.schemas.evaluation import Estimate

MOST_GROUPS, MOST_DIMENSIONS = 2_000, 500


class Sizes(msgspec.Struct, frozen=True):
    """None suits the size to the data."""

    groups: int | None = None
    dimensions: int | None = None
    seed: int = 0


class Member(msgspec.Struct, frozen=True):
    row: int
    """Its position among the rows of groups.csv, from 1."""
    text: str
    repeats: int
    """How many rows of the group read the same."""
    typicality: float


class Guess(msgspec.Struct, frozen=True):
    category: str
    score: float


class Gap(msgspec.Struct, frozen=True):
    """Signs that a group in the review queue belongs in no category of the taxonomy."""

    unexplained: float
    """The mean probability left over by the group's two likeliest categories."""
    parent: str
    """The deepest level that was accepted for most of the group, or empty."""
    likely: bool


class Group(msgspec.Struct, frozen=True):
    number: int
    """From 1, the largest first."""
    name: str
    rows: int
    tightness: float
    """The mean cosine of its rows with its centre."""
    typical: list[Member]
    odd: list[Member]
    nearest: list[int]
    x: float
    y: float
    radius: float
    region: int
    """Shared by groups that are broadly alike, which the map colours the same."""
    guesses: list[Guess] = []
    """Suggestions from a taxonomy, or the model's guesses for a group in the review queue."""
    gap: Gap | None = None


class TreeSettings(msgspec.Struct, frozen=True):
    most_leaves: int
    fewest_rows: int
    subgroups: bool
    """Whether the tree may ask about parts of groups."""


class Node(msgspec.Struct, frozen=True):
    """A box in the picture of a tree. Counts are of the rows that it learned from."""

    answer: str
    """What sends a row here from the box before."""
    category: str
    rows: int
    right: float
    children: list[int]
    """Indexes among the tier's nodes; empty for a leaf, and where the picture stops."""
    rules: int


class Rule(msgspec.Struct, frozen=True):
    sentence: str
    category: str
    rows: int
    right: float
    """The share of the rows that it learned from which have this category."""
    groups: list[int]
    """Every group that it applies to, wholly or in part."""


class Tier(msgspec.Struct, frozen=True):
    """One level of the labels. Accuracies are on rows that none of the models learned from."""

    name: str
    categories: int
    scored_rows: int
    tree: Estimate
    whole_groups: Estimate
    """The best tree that may not ask about parts of groups."""
    control: Estimate
    """The best tree that has the categorical columns alone."""
    classifier: Estimate
    settings: TreeSettings
    grid: list[tuple[TreeSettings, float]]
    """Each setting's accuracy in validation, inside the rows that were learned from."""
    rules: list[Rule]
    nodes: list[Node]


class Discovery(msgspec.Struct, frozen=True):
    title: str
    rows: int
    ungrouped: int
    dimensions: int
    seed: int
    notes: list[str]
    groups: list[Group]
    columns: list[str] = []
    """The categorical columns that the trees may ask about."""
    tiers: list[Tier] = []

    def brief(self) -> dict[str, Any]:
        """The headline figures as plain data, for `--json`."""
        scores = ("name", "scored_rows", "tree", "whole_groups", "control", "classifier")
        brief = {name: getattr(self, name) for name in ("rows", "ungrouped", "dimensions", "notes")}
        brief["groups"] = len(self.groups)
        if self.tiers:
            brief["tiers"] = [{name: getattr(t, name) for name in scores} for t in self.tiers]
        if self.groups[0].gap:
            brief["gaps"] = [
                {"group": each.number, "name": each.name, "rows": each.rows, "parent": gap.parent}
                for each in self.groups
                if (gap := each.gap) and gap.likely
            ]
        return msgspec.to_builtins(brief)
