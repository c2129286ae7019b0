"""Renders the Helm chart."""

from pathlib import Path
from typing import Any

import yaml

from tests.python.processes import run

CHART = "deploy/chart"
CPU = "gpus=0"
GPU = "gpus=1"
SECRETS = "tls.secretName=tls,tls.clientCaSecretName=ca,token.secretName=token"
EXTRAS = (
    "autoscaling.enabled=true,serviceMonitor.enabled=true,serviceMonitor.labels.release=metrics,"
    "ingress.enabled=true,ingress.host=tiles.example,ingress.tlsSecretName=edge,"
    "ingress.className=nginx,image.pullSecrets={registry},nodeSelector.pool=tiles,"
    "disruptionBudget.maxUnavailable=25%,flags.max-iterations=5000000,"
    "service.type=LoadBalancer,service.externalTrafficPolicy=Local"
)
ADDITIONS = "--values=tests/deploy/additions.yaml"
CPU_POOL = f"--values={CHART}/examples/cpu-pool.yaml"
GPU_POOL = f"--values={CHART}/examples/gpu-pool.yaml"
# Values for the first release, and the objects that its chart made of them.
RELEASED = Path("tests/deploy/released")

Object = dict[str, Any]


def set_flags(*settings: str) -> list[str]:
    """Each setting is a list for --set, or a whole flag."""
    return [setting if setting.startswith("--") else f"--set={setting}" for setting in settings]


def render(*settings: str, values: str = "", chart: str | Path = CHART) -> list[Object]:
    text = run("helm", "template", "mandel", chart, "-f", "-", *set_flags(*settings), stdin=values)
    return list(yaml.safe_load_all(text))


def only(kind: str, objects: list[Object]) -> Object:
    (found,) = (item for item in objects if item["kind"] == kind)
    return found


def pod_spec(*settings: str, values: str = "") -> Object:
    return dict(only("Deployment", render(*settings, values=values))["spec"]["template"]["spec"])


def container(*settings: str, values: str = "") -> Object:
    return dict(pod_spec(*settings, values=values)["containers"][0])
