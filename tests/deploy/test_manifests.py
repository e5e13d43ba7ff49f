"""The compose file, the image's recipe and the Kubernetes manifests, without running them."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from partwise.cli.main import main
from partwise.schemas.settings import KafkaSettings

REPOSITORY = Path(__file__).parents[2]
DEPLOY = REPOSITORY / "deploy"

pytestmark = pytest.mark.skipif(
    "PARTWISE_TEST_COMPOSE" not in os.environ, reason="Run `make test-deploy`."
)


def compose_config(folder, *options):
    command = ["docker-compose", *options, "config", "--format", "json"]
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder)}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def project(folder):
    shutil.copy(REPOSITORY / "docker-compose.yml", folder)
    shutil.copytree(DEPLOY, folder / "deploy")
    subprocess.run([folder / "deploy/compose/make-env"], check=True)
    return folder


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    done = compose_config(project(tmp_path_factory.mktemp("project")), "--profile", "*")
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["services"]


@pytest.fixture(scope="module")
def manifests():
    return subprocess.check_output(["kustomize", "build", DEPLOY / "kubernetes"], text=True)


@pytest.fixture(scope="module")
def objects(manifests):
    return {
        (each["kind"], each["metadata"]["name"]): each for each in yaml.safe_load_all(manifests)
    }


def pods(objects):
    for (kind, name), found in objects.items():
        if kind in ("Deployment", "CronJob"):
            yield name, found["spec"].get("jobTemplate", found)["spec"]["template"]["spec"]


def test_every_password_is_random_private_and_required(tmp_path):
    file = project(tmp_path) / ".env"
    lines = file.read_text().splitlines()
    subprocess.run([tmp_path / "deploy/compose/make-env"], check=True)
    assert file.read_text().splitlines() == lines
    assert file.stat().st_mode & 0o077 == 0
    passwords = {line.partition("=")[2]: line for line in lines if "PASSWORD" in line}
    assert [len(password) for password in passwords] == [32] * 4
    for service in json.loads(compose_config(tmp_path).stdout)["services"].values():
        for name, value in service.get("environment", {}).items():
            assert "PASSWORD" not in name or value in passwords
    for omitted in passwords.values():
        file.write_text("\n".join(line for line in lines if line != omitted))
        assert "make-env" in compose_config(tmp_path).stderr


def test_a_profile_chooses_one_retraining(tmp_path):
    def retraining(*options):
        chosen = json.loads(compose_config(tmp_path, *options).stdout)["services"]
        return {
            name: service["environment"].get("PARTWISE_DEVICE")
            for name, service in chosen.items()
            if "retrain" in name
        }

    project(tmp_path)
    assert retraining() == {"retrain": None}
    assert retraining("--profile", "gpu") == {"retrain-gpu": "cuda"}


def test_services_are_on_loopback_pinned_and_checked(services):
    for name, service in services.items():
        assert {port["host_ip"] for port in service.get("ports", [])} <= {"127.0.0.1"}, name
        assert re.search(r":(v?\d+\.\d+\.\d+|local)", service["image"]), name
        assert service["restart"] == "no" or service["healthcheck"]["test"], name
        assert service.get("read_only") or not service["image"].startswith("partwise"), name
        binds = [mount["source"] for mount in service["volumes"] if mount["type"] == "bind"]
        assert all(Path(source).exists() for source in binds), name


def test_grafana_is_given_what_its_provisioning_names(services):
    grafana = services["grafana"]
    mounts = {mount["target"]: Path(mount["source"]) for mount in grafana["volumes"]}

    def provisioned(kind):
        (file,) = (mounts["/etc/grafana/provisioning"] / kind).iterdir()
        return yaml.safe_load(file.read_text())

    (provider,) = provisioned("dashboards")["providers"]
    folder = provider["options"]["path"]
    dashboards = [f"{folder}/{file.name}" for file in mounts[folder].glob("*.json")]
    assert grafana["environment"]["GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH"] in dashboards
    (source,) = provisioned("datasources")["datasources"]
    port = services["prometheus"]["ports"][0]["target"]
    assert grafana["environment"][source["url"].lstrip("$")] == f"http://prometheus:{port}"


def test_the_build_is_given_every_package_and_reaches_every_kernel():
    admitted = re.findall(r"^!(.+)", (REPOSITORY / ".dockerignore").read_text(), re.MULTILINE)
    assert {marker.parent.name for marker in REPOSITORY.glob("*/py.typed")} <= set(admitted)
    subprocess.run([sys.executable, DEPLOY / "image/compile_kernels.py"], check=True)


def test_the_manifests_are_valid(manifests, objects, tmp_path):
    (tmp_path / "all.yaml").write_text(manifests)
    command = [Path(sys.executable).with_name("kubernetes-validate"), "--strict", "all.yaml"]
    report = subprocess.check_output(command, cwd=tmp_path, text=True)
    # It has no schema for KEDA's kind, and skips any other that it does not know.
    assert report.count("passed for resource") == len(objects) - 1
    assert "ScaledObject" in report


def test_pods_are_confined_and_their_commands_parse(objects):
    assert "\nUSER 10001:10001\n" in (DEPLOY / "image/Dockerfile").read_text()
    for name, pod in pods(objects):
        (container,) = pod["containers"]
        assert pod["securityContext"]["runAsNonRoot"], name
        assert container["securityContext"]["readOnlyRootFilesystem"], name
        assert {"/tmp", "/var/lib/partwise"} <= {m["mountPath"] for m in container["volumeMounts"]}
        assert {m["name"] for m in container["volumeMounts"]} == {v["name"] for v in pod["volumes"]}
        if arguments := container.get("args"):
            command = main.get_command(None, arguments[0])
            command.make_context(name, [*arguments[1:], "--model", "any"])


def test_kubernetes_runs_probes_and_scrapes_what_compose_does(objects, services):
    """The compose file's commands and checks are the ones that the tests run."""
    config = yaml.safe_load((DEPLOY / "prometheus/containers.yml").read_text())
    lookups = [job["dns_sd_configs"][0] for job in config["scrape_configs"]]
    scraped = {lookup["names"][0]: lookup["port"] for lookup in lookups}
    for name in {"web", *scraped}:
        template = objects["Deployment", name]["spec"]["template"]
        (container,) = template["spec"]["containers"]
        (port,) = container["ports"]
        number, ready = port["containerPort"], container["readinessProbe"]["httpGet"]["path"]
        assert container["args"] == services[name]["command"]
        assert services[name]["healthcheck"]["test"][-1].endswith(f":{number}{ready}")
        assert container["livenessProbe"]["httpGet"] == {"path": "/healthz", "port": port["name"]}
        service = objects["Service", name]["spec"]
        assert service["selector"] == template["metadata"]["labels"]
        assert service["ports"][0]["port"] == number == scraped.get(name, number)
    subprocess.run(
        ["promtool", "check", "config", DEPLOY / "prometheus/containers.yml"], check=True
    )


def test_the_monitor_is_told_how_often_retraining_is_scheduled(objects, services):
    (option,) = (p for p in main.get_command(None, "monitor").params if p.name == "retrain_every")
    assert services["monitor"]["environment"][option.envvar] == services["retrain"]["command"][-1]
    (variable,) = dict(pods(objects))["monitor"]["containers"][0]["env"]
    source = variable["valueFrom"]["configMapKeyRef"]
    every = objects["ConfigMap", source["name"]]["data"][source["key"]]
    assert (variable["name"], every) == (option.envvar, "24h")
    assert re.fullmatch(r"\d+ \d+ \* \* \*", objects["CronJob", "retrain"]["spec"]["schedule"])


def test_scaling_watches_the_workers_own_group(objects):
    (settings,) = (found["data"] for (_, name), found in objects.items() if "settings" in name)
    scaling = objects["ScaledObject", "worker"]["spec"]
    watched = scaling["triggers"][0]["metadata"]
    assert all(isinstance(value, str) for value in watched.values())
    assert watched["bootstrapServersFromEnv"] in settings
    assert settings[watched["consumerGroupFromEnv"]] == KafkaSettings.group
    assert settings[watched["topicFromEnv"]] == KafkaSettings.parts_topic
    assert set(settings) <= {option.envvar for option in main.get_command(None, "worker").params}
    assert "replicas" not in objects["Deployment", scaling["scaleTargetRef"]["name"]]["spec"]
