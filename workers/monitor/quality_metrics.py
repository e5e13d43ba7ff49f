"""The catalogue's quality as Prometheus metrics. A figure that is unknown has no sample."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from prometheus_client.core import GaugeMetricFamily
from prometheus_client.metrics_core import Metric
from psycopg2.extensions import cursor as Cursor

from partwise.catalogue.precision import (
    NAMED_SOURCES,
    HeldOutFigures,
    Outcome,
    Sample,
    sample_slices,
)
from partwise.store.postgres import intake
from partwise.store.postgres.attempts import count_failures, seconds_since_retraining
from partwise.store.postgres.audits import read_audits
from partwise.store.postgres.categories import read_categories
from partwise.store.postgres.summary import queue_sizes

AUDIT_DAYS = 30
# Enough for a share to be within about five points.
_RECENT_PARTS = 400

Labels = tuple[str, ...]


def gauge(
    name: str, meaning: str, labels: Sequence[str], values: Iterable[tuple[Labels, float | None]]
) -> Metric:
    family = GaugeMetricFamily(f"partwise_{name}", meaning, labels=labels)
    for key, value in values:
        if value is not None:
            family.add_metric(key, value)
    return family


def catalogue_metrics(cursor: Cursor) -> Iterator[Metric]:
    """Reads audits, open requests and hourly totals, but never the parts."""
    audits = read_audits(cursor, AUDIT_DAYS)
    categories = read_categories(cursor)
    samples = sample_slices(audits, categories)
    yield from _precision("", ["level"], samples.levels)
    yield from _precision("category_", ["category_id", "level"], samples.categories)
    yield from _precision("source_", ["source"], samples.sources)
    yield from _precision("model_", ["version"], samples.models)
    yield gauge(
        "category_info",
        "The path of each category in use.",
        ["category_id", "category"],
        (((each.id, each.name), 1) for each in categories.taxonomy if not each.retired),
    )
    yield from _queue(cursor)
    yield gauge(
        "failed_runs",
        "Runs of `retrain` or `backfill` that failed or were killed since the last good one.",
        ["command"],
        (((command,), count) for command, count in count_failures(cursor).items()),
    )
    yield gauge(
        "retraining_age_seconds",
        "How long ago `retrain` last ended well, or else the catalogue was made.",
        [],
        [((), seconds_since_retraining(cursor))],
    )
    yield from _coverage(_summed(intake.last_day(cursor).values()))
    yield from _drift(intake.latest(cursor, _RECENT_PARTS))


def _precision(scope: str, labels: list[str], samples: Mapping[Labels, Sample]) -> Iterator[Metric]:
    estimates = {key: sample.precision() for key, sample in samples.items()}
    for suffix, member, meaning in (
        ("", "value", "The share of accepted answers that is right, from weighted audits."),
        ("_lower", "low", "The lower end of precision's 95% interval."),
        ("_upper", "high", "The upper end of precision's 95% interval."),
    ):
        values = ((key, getattr(estimate, member)) for key, estimate in estimates.items())
        yield gauge(f"{scope}precision{suffix}", meaning, labels, values)
    yield gauge(
        f"{scope}audits",
        f"Audits opened in the last {AUDIT_DAYS} days. Those right or wrong are the sample.",
        [*labels, "outcome"],
        (
            ((*key, outcome), sample.count(outcome))
            for key, sample in samples.items()
            for outcome in Outcome
        ),
    )
    yield gauge(
        f"{scope}effective_audits",
        "The size of an unweighted sample that would say as much.",
        labels,
        ((key, sample.effective_size) for key, sample in samples.items()),
    )


def _queue(cursor: Cursor) -> Iterator[Metric]:
    queues = queue_sizes(cursor)
    yield gauge(
        "queue_requests",
        "Open review requests.",
        ["kind"],
        (((kind,), size) for kind, size, _ in queues),
    )
    yield gauge(
        "queue_oldest_seconds",
        "How long the oldest open request has waited.",
        ["kind"],
        (((kind,), age) for kind, _, age in queues),
    )


def _coverage(day: intake.Totals) -> Iterator[Metric]:
    counts = {
        "accepted": day.accepted,
        "partial": day.partial,
        "review": day.parts - day.accepted - day.partial,
    }
    yield gauge(
        "recent_parts",
        "New and changed parts of the last day, by what the model made of them.",
        ["status"],
        (((status,), count) for status, count in counts.items()),
    )
    share = day.accepted / day.parts if day.parts else None
    yield gauge("coverage", "The share of recent parts that was fully accepted.", [], [((), share)])


def _drift(latest: dict[str, intake.Totals]) -> Iterator[Metric]:
    by_size = sorted(latest.keys() - {intake.OTHER_SOURCES}, key=lambda each: -latest[each].parts)
    sources = {source: latest.pop(source) for source in by_size[:NAMED_SOURCES]}
    if latest:
        sources[intake.OTHER_SOURCES] = _summed(latest.values())
    yield gauge(
        "source_parts",
        "The source's latest new and changed parts, on which its drift signals rest.",
        ["source"],
        (((source,), totals.parts) for source, totals in sources.items()),
    )
    for name, member, meaning in (
        ("coverage", "accepted", "The share of those latest parts that was fully accepted."),
        ("confidence", "confidence", "The mean probability of their best paths."),
        ("familiarity", "familiarity", "The mean share of their wording that the model knows."),
        ("unfamiliar", "unfamiliar", "The share that went to review for its unknown wording."),
    ):
        means = (((key,), getattr(each, member) / each.parts) for key, each in sources.items())
        yield gauge(f"source_{name}", meaning, ["source"], means)


def _summed(totals: Iterable[intake.Totals]) -> intake.Totals:
    nothing = (0.0,) * len(intake.Totals._fields)
    return intake.Totals(*map(sum, zip(nothing, *totals, strict=True)))


def held_out_metrics(figures: HeldOutFigures) -> Iterator[Metric]:
    scopes: Sequence[tuple[str, list[str], list[tuple[Labels, int, int]]]] = (
        ("", ["level"], [(each[:1], *each[1:]) for each in figures.levels]),
        (
            "category_",
            ["category_id", "level"],
            [(each[:2], *each[2:]) for each in figures.categories],
        ),
    )
    for scope, labels, rows in scopes:
        yield gauge(
            f"{scope}held_out_precision",
            "The current model's precision on labelled rows that it had not trained on.",
            labels,
            ((key, right / accepted) for key, accepted, right in rows),
        )
        yield gauge(
            f"{scope}held_out_answers",
            "The accepted answers behind held-out precision.",
            labels,
            ((key, accepted) for key, accepted, _ in rows),
        )
    meaning = "The share of held-out rows that was fully accepted."
    yield gauge("held_out_coverage", meaning, [], [((), figures.coverage)])
