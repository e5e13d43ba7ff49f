import dataclasses

import pytest
from structlog.testing import capture_logs

from partwise.models.classifier.model import new_version
from partwise.store import model_format
from partwise.store.models import ModelStore
from partwise.workers.model_watch import ModelWatch


def truncate(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


@pytest.mark.parametrize(
    "fault, named",
    [
        ("classifier.safetensors", "truncated or damaged"),
        ("manifest.json", "truncated or damaged manifest"),
        ("FORMAT", "newer format"),
        ("SCANNER_VERSION", "newer scanner"),
    ],
)
def test_a_model_that_cannot_be_used_is_named_and_the_old_one_kept(fault, named, trained, tmp_path):
    def publish():
        model = dataclasses.replace(trained.model, version=new_version())
        return store.publish_model(model, trained.labelled_rows[:10])

    store, failures = ModelStore(tmp_path), []
    first = publish()
    watch = ModelWatch(store, lambda: failures.append(1))
    if fault.isupper():
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(model_format, fault, getattr(model_format, fault) + 1)
            publish()
    else:
        truncate(tmp_path / "versions" / publish() / fault)

    with capture_logs() as logs:
        watch.refresh()
        watch.refresh()
    [refusal] = logs
    assert named in refusal["cause"]
    assert (watch.model.version, refusal["keeping"], failures) == (first, first, [1])

    mended = publish()
    watch.refresh()
    assert watch.model.version == mended
