"""Events flow through workers and the monitor while faults strike; then a checker looks.

    python benchmarks/faults WORK

Starts three Apache Kafka brokers and Postgres on loopback, and needs Java 17 and Maven. The seed
fixes the events and the order of the faults, but not what each process is doing when one strikes.
Prints Markdown tables, keeps the logs in WORK/faults, and exits with 1 if a promise was broken.
"""

import argparse
import shutil
import signal
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from sections import Section, publish

from faults.injuries import schedule
from faults.rig import running_rig
from faults.run import Outcome, Plan, run
from partwise.catalogue.synthetic import synthetic_catalogue
from partwise.models.training.trainer import train
from partwise.store.models import ModelStore


def sections(plan: Plan, outcome: Outcome) -> dict[str, Section]:
    sent, found = outcome.sent, outcome.found
    requests = [key for key, request in found.review if request]
    counts = {f"Events: {kind}": count for kind, count in outcome.events.most_common()} | {
        "Parts in the catalogue": len(found.rows),
        "Answers sent": len(sent.answers),
        "Answers stored": len(found.verdicts),
        "Requests on the review topic": len(set(requests)),
        "Requests sent again": len(requests) - len(set(requests)),
        "Dead letters": len(dict(found.dead)),
        "Dead letters sent again": len(found.dead) - len(dict(found.dead)),
        "Problems": sum(map(len, outcome.problems.values())),
    }
    faults = [{"Fault": name, "Times": n} for name, n in Counter(plan.faults).most_common()]
    title = f"{plan.events:,} events and {len(plan.faults)} faults, with seed {plan.seed}"
    return {
        "faults": Section("Faults", faults),
        "result": Section(title, [{"What": what, "Count": n} for what, n in counts.items()]),
    }


parser = argparse.ArgumentParser(
    description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
)
parser.add_argument("work", type=Path, help="a folder for models, logs and results")
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--events", type=int, default=1_000_000)
parser.add_argument("--faults", type=int, default=100)
parser.add_argument("--broken", action="store_true", help="commit out of order: it must fail")
arguments = parser.parse_args()
signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))

folder = arguments.work.resolve() / "faults"
shutil.rmtree(folder, ignore_errors=True)
(folder / "logs").mkdir(parents=True)
store = ModelStore(folder / "models")
for seed in (0, 1):
    store.publish(train(synthetic_catalogue(6_000, seed)))

faults = schedule(arguments.seed, arguments.faults)
plan = Plan(arguments.seed, arguments.events, faults, broken=arguments.broken)
with running_rig() as rig:
    outcome = run(rig, plan, folder / "models", folder / "logs")
for name, section in sections(plan, outcome).items():
    publish(section, folder / f"{name}.json")
for problem, cases in outcome.problems.items():
    print(f"FAILED: {problem}: {len(cases):,}", *cases[:5], sep="\n    ")
sys.exit(bool(outcome.problems))
