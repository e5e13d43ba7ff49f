"""Which peers there are, and the settings that tuning chose for them.

Importing this needs none of the peers' libraries, so partwise's environment can read it too.
"""

import json
import pkgutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa

from peers.datasets import Dataset, cut_to_level

Settings = dict[str, Any]

SETTINGS_FILE = Path(__file__).with_name("settings.json")


@dataclass(frozen=True)
class Peer:
    name: str
    title: str
    implementation: str
    """A class that trains on `(rows, labels, **settings)` and has `predict(rows)`."""

    def is_tuned(self, dataset: Dataset) -> bool:
        return self.name in json.loads(SETTINGS_FILE.read_text()).get(dataset.name, {})

    def settings(self, dataset: Dataset) -> Settings:
        return json.loads(SETTINGS_FILE.read_text())[dataset.name][self.name]["chosen"]

    def answer(
        self, dataset: Dataset, settings: Settings, train: pa.Table, tests: list[pa.Table]
    ) -> list[pa.Table]:
        """Train, then give each test row `predicted`, `confidence` and a path per `level_N`.

        With the setting `per_level`, every level has a model of its own, trained on the rows
        whose labels reach it, and `predicted` is the first level's answer.
        """
        options = dict(settings)
        per_level = options.pop("per_level", False)
        rows, labels = train.select(dataset.inputs), dataset.labels(train)
        levels = range(1, dataset.depth + 1)

        def predictions(targets: list[str]) -> list[tuple[list[str], list[float]]]:
            labelled = rows.filter(pa.array([bool(target) for target in targets]))
            trainer = pkgutil.resolve_name(self.implementation)
            model = trainer(labelled, list(filter(None, targets)), **options)
            return [model.predict(test) for test in tests]

        if per_level:
            by_level = [predictions([cut_to_level(path, n) for path in labels]) for n in levels]
        else:
            by_level = [predictions(labels)] * dataset.depth
        return [
            pa.table(
                {"predicted": answers[0][0], "confidence": answers[0][1]}
                | {
                    f"level_{n}": [cut_to_level(path, n) for path in answers[n - 1][0]]
                    for n in levels
                }
            )
            for answers in zip(*by_level, strict=True)
        ]


METHOD_ONE = Peer("method_one", "tf-idf + SGD (Octopart)", "peers.method_one:MethodOne")
FASTTEXT_WORDS = Peer(
    "fasttext_words", "fastText, hierarchical softmax", "peers.fast_text:FastText"
)
FASTTEXT_CHARACTERS = Peer(
    "fasttext_characters", "fastText, character 2–5-grams", "peers.fast_text:FastText"
)
PECOS = Peer("pecos", "PECOS XR-Linear", "peers.xr_linear:XrLinear")
PEERS = {peer.name: peer for peer in (METHOD_ONE, FASTTEXT_WORDS, FASTTEXT_CHARACTERS, PECOS)}
