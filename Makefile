# Everything is installed into .venv and .tools, from uv.lock. Nothing here needs root or Java.

UV := $(or $(shell command -v uv),.tools/uv/bin/uv)
# The local stack gets Postgres from conda-forge; only a machine with no installer needs the extra.
CONDA := $(shell command -v micromamba || command -v mamba || command -v conda)
EXTRAS := $(if $(CONDA),,--extra postgres)
PACKAGES := $(patsubst %/py.typed,-p partwise.%,$(wildcard */py.typed))
PYTEST := .venv/bin/pytest --numprocesses 2 --dist worksteal

.PHONY: demo test test-kafka test-faults test-monitoring test-deploy lint schemas reference install

demo: install
	.venv/bin/partwise demo

test: install
	$(PYTEST)

# The stream tests again, on Apache Kafka. This needs Java 17 and Maven.
test-kafka: install
	.ci/with-kafka $(PYTEST) -m stream

# A short run of the fault harness, on three brokers. It needs Java 17 and Maven too.
test-faults: install
	.venv/bin/pytest -m faults tests/faults

# The alert rules and dashboards, on Prometheus. Without one installed, this needs Debian or Ubuntu.
test-monitoring: install
	.ci/with-prometheus .venv/bin/pytest tests/deploy/test_monitoring.py

# The compose file's services as plain processes, and the manifests. Also needs Java and micromamba.
test-deploy: install
	.ci/with-prometheus .ci/with-compose .venv/bin/pytest \
		tests/deploy/test_manifests.py tests/deploy/test_operating.py

lint: install
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	cd .venv && bin/mypy --config-file ../pyproject.toml $(PACKAGES)
	.venv/bin/lint-imports

schemas: install
	.venv/bin/python -c 'from partwise.schemas.events import json_schemas; import json, pathlib; \
	[pathlib.Path(f"docs/schemas/{topic}.json").write_text(json.dumps(schema, indent=2) + "\n") \
	 for topic, schema in json_schemas().items()]'

reference: install
	.venv/bin/python docs/reference.py

install: $(UV)
	$(UV) sync --quiet --frozen $(EXTRAS)

.tools/uv/bin/uv:
	python3 -m pip install --quiet --target .tools/uv uv \
	|| { python3 -m venv --clear .tools/uv && .tools/uv/bin/pip install --quiet uv; }
