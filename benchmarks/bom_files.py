"""Precision and coverage on real bills of materials, each read with no flags.

    python benchmarks/bom_files.py DATA_FOLDER MODEL_STORE

The 200 rows are a seeded draw from the parts in DATA_FOLDER/files. Their labels, in
bom_files_labels.csv, are model-labelled against the electronics taxonomy from each row's cells,
without sight of any prediction. A label goes as deep as the row supports, and `outside` marks a
row that the taxonomy has no place for.
"""

import argparse
import csv
import random
import sys
from pathlib import Path

from partwise.files.parts_file import PartsFile
from partwise.models.classifier.decisions import Status
from partwise.models.training.headline import proportion
from partwise.schemas.errors import InputError
from partwise.schemas.taxonomy import NO_CATEGORY
from partwise.store.models import ModelStore

LABELS = Path(__file__).with_name("bom_files_labels.csv")
OUTSIDE = "outside"
ROWS = 200
SEED = 0


def drawn_rows(folder: Path) -> list[tuple[str, int]]:
    """The file name and row number of each row in the sample."""
    rows = []
    for path in sorted(folder.iterdir()):
        try:
            file = PartsFile(path, fields=())
        except InputError as error:
            print(f"Left out: {error}", file=sys.stderr)
            continue
        for batch in file.batches():
            rows += [(path.name, number) for number in batch.numbers[batch.is_part].tolist()]
    return sorted(random.Random(SEED).sample(rows, ROWS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("model")
    arguments = parser.parse_args()
    folder = arguments.data / "files"
    model = ModelStore(arguments.model).load()
    taxonomy = model.taxonomy

    with LABELS.open(encoding="utf-8", newline="") as file:
        labels = {(row["file"], int(row["row"])): row["label"] for row in csv.DictReader(file)}
    if drawn_rows(folder) != sorted(labels):
        sys.exit(f"The rows drawn from {folder} are not those that {LABELS.name} labels.")
    if unknown := {name for name in labels.values() if taxonomy.find(name) == NO_CATEGORY} - {
        OUTSIDE
    }:
        sys.exit(f"The model lacks these categories: {sorted(unknown)}")

    # One (labelled path, accepted path, fully accepted) per row; `outside` has an empty path.
    outcomes = []
    for name in sorted({name for name, _ in labels}):
        for batch in PartsFile(folder / name, fields=model.fields).batches():
            decisions = model.decide(batch.parts, embed=False)
            for row, number in enumerate(batch.numbers.tolist()):
                if label := labels.get((name, number)):
                    outcomes.append(
                        (
                            taxonomy.lineage(taxonomy.find(label)),
                            taxonomy.lineage(int(decisions.accepted[row])),
                            decisions.status[row] == Status.ACCEPTED,
                        )
                    )

    def show(title: str, flags: list[bool]) -> None:
        share = proportion(sum(flags), len(flags)).percent()
        print(f"{title:<48}{sum(flags):>4} of {len(flags):<4} {share}")

    full = [(label, accepted) for label, accepted, fully in outcomes if fully]
    show("Coverage: fully accepted", [bool(fully) for *_, fully in outcomes])
    show("Precision: exactly the label", [label == accepted for label, accepted in full])
    show(
        "Precision: right as far as the label goes",
        [bool(label) and accepted[: len(label)] == label for label, accepted in full],
    )
    for depth in range(1, taxonomy.depth + 1):
        # A label that stops above a level cannot judge it, but `outside` is wrong at every level.
        judged = [
            (label[:depth], accepted[:depth])
            for label, accepted, _ in outcomes
            if not label or len(label) >= depth
        ]
        show(f"Level {depth} coverage", [len(got) == depth for label, got in judged if label])
        show(
            f"Level {depth} precision", [label == got for label, got in judged if len(got) == depth]
        )


if __name__ == "__main__":
    main()
