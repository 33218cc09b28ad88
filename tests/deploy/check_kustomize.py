"""What Kustomize makes of the base and the components. Needs `kubectl`, and no cluster."""

import json
import os
import re
import subprocess

import pytest
import yaml

from tests.deploy.monitored import ROOT

K8S = ROOT / "deploy/k8s"
COMPONENTS = sorted(path.name for path in (K8S / "components").iterdir())
EVERY = {"roomy-database", "roomy-service-token"}


def build(folder, *components):
    paths = [os.path.relpath(K8S / name, folder) for name in ("base", *(f"components/{each}" for each in components))]
    (folder / "kustomization.yaml").write_text(json.dumps({"resources": paths[:1], "components": paths[1:]}))
    return list(yaml.safe_load_all(subprocess.check_output(["kubectl", "kustomize", folder])))


def pods(objects):
    workloads = (each for each in objects if each["kind"] in ("Deployment", "Job"))
    return {each["metadata"]["name"].removeprefix("roomy-"): each["spec"]["template"]["spec"] for each in workloads}


def secrets(pod):
    (container,) = pod["containers"]
    references = [each.get("valueFrom", {}).get("secretKeyRef") for each in container["env"]]
    return {
        each["name"] for each in references + [each.get("secretRef") for each in container.get("envFrom", ())] if each
    }


def test_each_workload_gets_only_its_own_secrets(tmp_path):
    assert {name: secrets(pod) for name, pod in pods(build(tmp_path)).items()} == {
        "gateway": EVERY | {"roomy-sign-in"},
        "orchestrator": EVERY | {"roomy-broker"},
        "specialist-worker": EVERY | {"roomy-broker", "roomy-search"},
        "llm-router": EVERY | {"roomy-providers"},
        "migrate": {"roomy-database"},
    }


def test_every_service_has_probes_and_time_to_drain(tmp_path):
    objects = build(tmp_path)
    settings = {key: value for each in objects if each["kind"] == "ConfigMap" for key, value in each["data"].items()}
    services = pods(each for each in objects if each["kind"] == "Deployment")
    assert len(services) == 4
    for pod in services.values():
        (container,) = pod["containers"]
        assert {"startupProbe", "livenessProbe", "readinessProbe", "resources"} <= container.keys()
        needed = container["lifecycle"]["preStop"]["sleep"]["seconds"] + int(settings["ROOMY_DRAIN_SECONDS"])
        assert pod["terminationGracePeriodSeconds"] >= needed + 15


@pytest.mark.parametrize("component", COMPONENTS)
def test_a_component_builds_alone(tmp_path, component):
    assert build(tmp_path, component) != build(tmp_path)


def test_the_components_build_together_and_replace_what_they_should(tmp_path):
    objects = build(tmp_path, *COMPONENTS)
    workloads = pods(objects)
    assert len(workloads) == 5
    for name, pod in workloads.items():
        assert not secrets(pod) & {"roomy-database", "roomy-broker"}
        assert "roomy-postgres-app" in secrets(pod)
        environment = {each["name"]: each for each in pod["containers"][0]["env"]}
        assert ("ROOMY_AMQP_URL" in environment) == (name in ("orchestrator", "specialist-worker"))
        if url := environment.get("ROOMY_AMQP_URL"):
            # A variable can use only those before it.
            assert {"BROKER_USER", "BROKER_PASSWORD"} <= set(list(environment)[: list(environment).index(url["name"])])
            assert "valueFrom" not in url
    scaled = [each["spec"]["scaleTargetRef"]["name"] for each in objects if "scaleTargetRef" in each.get("spec", ())]
    assert len(scaled) == len(set(scaled)) == 4


def test_the_overlay_in_the_docs_builds(tmp_path):
    (example,) = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.DOTALL)
    (tmp_path / "kustomization.yaml").write_text(example.replace("../..", os.path.relpath(K8S, tmp_path)))
    objects = list(yaml.safe_load_all(subprocess.check_output(["kubectl", "kustomize", tmp_path])))
    assert {pod["containers"][0]["image"] for pod in pods(objects).values()} == {"registry.example.org/roomy:0.1.0"}
    assert {each["metadata"]["namespace"] for each in objects} == {"roomy"}
