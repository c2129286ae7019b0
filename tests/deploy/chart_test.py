"""What the Helm chart renders, and which values it refuses."""

import shutil
from pathlib import Path

import pytest
import yaml

from tests.deploy.chart import (
    ADDITIONS,
    CHART,
    CPU,
    CPU_POOL,
    EXTRAS,
    GPU_POOL,
    RELEASED,
    SECRETS,
    container,
    only,
    pod_spec,
    render,
)
from tests.python.processes import refusal, run


def test_gpu_pods_ask_for_a_gpu_and_insist_on_it() -> None:
    server = container()
    assert server["resources"]["limits"]["nvidia.com/gpu"] == 1
    assert "--devices=cuda" in server["args"]


def test_cpu_pods_are_one_value_away() -> None:
    assert "nvidia" not in str(render(CPU))
    assert "--devices=cpu" in container(CPU)["args"]


def test_the_server_knows_every_flag() -> None:
    known = run("server/mandel-server", "--help").split()
    for argument in container(SECRETS, EXTRAS)["args"]:
        assert argument.split("=")[0] in known


def test_the_image_has_the_servers_version() -> None:
    version = run("server/mandel-server", "--version").split()[1]
    assert container()["image"] == f"mandel:{version}"


def test_the_grace_period_outlasts_the_drain() -> None:
    pod = pod_spec("shutdown.delaySeconds=20,shutdown.drainSeconds=600")
    assert {"--shutdown-delay=20", "--drain-timeout=600"} <= set(pod["containers"][0]["args"])
    assert pod["terminationGracePeriodSeconds"] > 620


def test_the_memory_limit_follows_the_servers_budgets() -> None:
    resources = container(CPU, "memoryMb=1000,cacheMb=24,resources.limits.cpu=8")["resources"]
    assert resources["limits"] == {"memory": "2048Mi", "cpu": 8}
    assert resources["requests"] == {"memory": "2048Mi", "cpu": 4}


def test_the_autoscaler_alone_sets_the_replicas() -> None:
    objects = render("autoscaling.enabled=true,autoscaling.targetQueueMs=20")
    assert "replicas" not in only("Deployment", objects)["spec"]
    (metric,) = only("HorizontalPodAutoscaler", objects)["spec"]["metrics"]
    assert metric["pods"]["target"]["averageValue"] == "20m"


def test_values_from_a_file_arrive_as_written() -> None:
    values = """
        memoryMb: 2000000
        flags: {max-frame-pixels: 4294967296, cors-origin: "a: b\\n- {{ c }}", devices: "cuda,cpu"}
    """
    assert {
        "--memory-mb=2000000",
        "--max-frame-pixels=4294967296",
        "--cors-origin=a: b\n- {{ c }}",
        "--devices=cuda,cpu",
    } <= set(container(values=values)["args"])


def test_the_kubelet_expands_nothing_in_a_flag() -> None:
    arguments = container(values='flags: {public-url: "https://a.example/$(PATH)"}')["args"]
    assert "--public-url=https://a.example/$$(PATH)" in arguments


def test_pods_keep_to_nodes_that_can_run_the_image() -> None:
    assert pod_spec("nodeSelector.pool=tiles")["nodeSelector"] == {
        "kubernetes.io/os": "linux",
        "kubernetes.io/arch": "amd64",
        "pool": "tiles",
    }


@pytest.mark.parametrize(("kind", "policy"), [("LoadBalancer", "Local"), ("ClusterIP", None)])
def test_only_an_outside_service_has_a_traffic_policy(kind: str, policy: str | None) -> None:
    objects = render(f"service.type={kind},service.externalTrafficPolicy=Local")
    service = only("Service", [item for item in objects if item["metadata"]["name"] == "mandel"])
    assert service["spec"].get("externalTrafficPolicy") == policy


@pytest.mark.parametrize("name", ["defaults", "every-value"])
def test_released_values_give_the_released_objects(name: str, tmp_path: Path) -> None:
    version = yaml.safe_load(Path(CHART, "Chart.yaml").read_text())["version"]
    text = (RELEASED / f"{name}.objects.yaml").read_text().replace("0.1.0", version)
    objects = list(yaml.safe_load_all(text))
    values = (RELEASED / f"{name}.yaml").read_text()
    assert render(values=values) == objects
    # `helm upgrade --reuse-values` keeps the old defaults, and so lacks every newer value.
    reusing = shutil.copytree(CHART, tmp_path / "chart")
    shutil.copy(RELEASED / "defaults.yaml", reusing / "values.yaml")
    assert render(values=values, chart=reusing) == objects


def test_common_labels_and_annotations_reach_every_object_but_no_selector() -> None:
    objects = render(EXTRAS, ADDITIONS)
    deployment = only("Deployment", objects)
    pod = deployment["spec"]["template"]
    for item in [*objects, pod]:
        assert item["metadata"]["labels"]["team"] == ("pods" if item is pod else "007")
        assert item["metadata"]["annotations"]["a.example/note"] == 'a: "b"\n- {{ c }}'
    assert pod["metadata"]["labels"]["tier"] == ""
    assert deployment["spec"]["selector"] == only("Deployment", render())["spec"]["selector"]


def test_extra_variables_and_volumes_join_the_charts_own() -> None:
    pod = pod_spec(SECRETS, ADDITIONS)
    (server,) = pod["containers"]
    assert [volume["name"] for volume in pod["volumes"]] == ["secrets", "scratch"]
    assert [mount["mountPath"] for mount in server["volumeMounts"]] == ["/etc/mandel", "/scratch"]
    assert server["env"][0] == {"name": "MANDEL_MAX_QUEUED", "value": "0512"}
    assert server["envFrom"] == [{"configMapRef": {"name": "settings", "optional": True}}]


@pytest.mark.parametrize(
    ("values", "used", "made"),
    [
        ("{create: true}", "mandel", ["mandel"]),
        ("{create: true, name: '123'}", "123", ["123"]),
        ("{name: theirs}", "theirs", []),
    ],
)
def test_the_service_account_is_made_or_named(values: str, used: str, made: list[str]) -> None:
    objects = render(values=f"serviceAccount: {values}")
    assert only("Deployment", objects)["spec"]["template"]["spec"]["serviceAccountName"] == used
    assert [
        item["metadata"]["name"] for item in objects if item["kind"] == "ServiceAccount"
    ] == made


def test_the_network_policy_opens_each_port_only_to_its_peers() -> None:
    values = "networkPolicy: {enabled: true, clients: [{ipBlock: {cidr: 10.0.0.0/8}}]}"
    policy = only("NetworkPolicy", render(values=values))["spec"]
    assert policy["ingress"] == [
        {
            "from": [{"ipBlock": {"cidr": "10.0.0.0/8"}}],
            "ports": [{"port": "grpc"}, {"port": "http"}],
        },
        {"from": [{"podSelector": {}}], "ports": [{"port": "admin"}]},
    ]
    assert (policy["policyTypes"], policy.get("egress")) == (["Ingress", "Egress"], None)


@pytest.mark.parametrize(("setting", "protocol"), [(CPU, "kubernetes.io/h2c"), (SECRETS, "https")])
def test_the_grpc_ingress_leads_to_the_grpc_port(setting: str, protocol: str) -> None:
    objects = render(ADDITIONS, setting)
    (rule,) = only("Ingress", objects)["spec"]["rules"]
    backend = rule["http"]["paths"][0]["backend"]["service"]
    named = [item for item in objects if item["metadata"]["name"] == backend["name"]]
    assert only("Service", named)["spec"]["ports"] == [
        backend["port"] | {"port": 50051, "targetPort": "grpc", "appProtocol": protocol}
    ]


def test_a_spread_constraint_selects_the_releases_pods_unless_it_says_otherwise() -> None:
    zone, rack = pod_spec(ADDITIONS)["topologySpreadConstraints"]
    (default,) = pod_spec()["topologySpreadConstraints"]
    assert zone == default | {"topologyKey": "zone", "whenUnsatisfiable": "DoNotSchedule"}
    assert (rack["maxSkew"], rack["labelSelector"]) == (2, {"matchLabels": {"team": "pods"}})


@pytest.mark.parametrize(
    ("pool", "limits"),
    [(CPU_POOL, {"memory": "4096Mi"}), (GPU_POOL, {"memory": "12288Mi", "nvidia.com/gpu": 1})],
)
def test_the_example_pools_ask_for_what_the_manual_says(
    pool: str, limits: dict[str, object]
) -> None:
    assert container(pool)["resources"]["limits"] == limits


@pytest.mark.parametrize(
    ("setting", "named"),
    [
        ("gpu=1", "gpu"),
        ("gpus=-1", "gpus"),
        ("cpus=0", "cpus"),
        ("memoryMb=2Gi", "memoryMb"),
        ("replicas=many", "replicas"),
        ("image.repository=", "repository"),
        ("service.type=Headless", "type"),
        ("shutdown.drainSeconds=25s", "drainSeconds"),
        ("disruptionBudget.maxUnavailable=0", "maxUnavailable"),
        ("ingress.enabled=true", "host"),
        ("tls.clientCaSecretName=ca", "tls.secretName"),
        ("token.secretName=My Token", "secretName"),
        ("flags.--streams=4", "--streams"),
        ("flags.drain-timeout=10m", "flags.drain-timeout"),
        ("autoscaling.enabled=true,autoscaling.minReplicas=9", "maxReplicas"),
        ("grpcIngress.enabled=true", "host"),
        (f"{EXTRAS},grpcIngress.enabled=true,grpcIngress.host=tiles.example", "must differ"),
        (r"podLabels.app\.kubernetes\.io/name=other", "podLabels must not have"),
        ("commonLabels.team=two words", "team"),
        ("extraEnv[0].name=A,extraEnv[0].value=4", "extraEnv"),
        ("extraVolumeMounts[0].name=a", "mountPath"),
        ("networkPolicy.clients[0].cidr=10.0.0.0/8", "cidr"),
        ("topologySpreadConstraints[0].maxSkew=1", "topologyKey"),
    ],
)
def test_a_bad_value_is_refused_by_name(setting: str, named: str) -> None:
    errors = refusal("helm", "template", CHART, "--set", setting).partition("Error:")[2]
    assert named in errors
