"""The chart against a real kube-apiserver, and its containers against the real server.

There is no kubelet, so no pod runs. The tests start the server as a kubelet would.
"""

import json
import os
import time
from collections.abc import Iterator
from pathlib import Path

import pytest

from tests.deploy.chart import (
    ADDITIONS,
    CHART,
    CPU,
    CPU_POOL,
    EXTRAS,
    GPU,
    GPU_POOL,
    RELEASED,
    SECRETS,
    Object,
    pod_spec,
    set_flags,
)
from tests.python.fixtures import fetch
from tests.python.processes import Argument, attempt, background, refusal, run, serving

VARIANTS = {
    "gpu": [GPU],
    "cpu": [CPU],
    "gpu-full": [GPU, SECRETS, EXTRAS, ADDITIONS],
    "cpu-full": [CPU, SECRETS, EXTRAS, ADDITIONS],
    "gpu-pool": [GPU_POOL],
    "cpu-pool": [CPU_POOL],
}
each_variant = pytest.mark.parametrize("variant", VARIANTS)

# Stands in for the Prometheus Operator's definition, and accepts any fields.
SERVICE_MONITORS = """
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: servicemonitors.monitoring.coreos.com}
spec:
  group: monitoring.coreos.com
  scope: Namespaced
  names: {kind: ServiceMonitor, plural: servicemonitors}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
"""


@pytest.fixture(scope="module", autouse=True)
def only_loopback() -> None:
    routes = Path("/proc/net/route").read_text().splitlines()[1:]
    assert routes == [], "needs Bazel's sandbox"


@pytest.fixture(scope="module")
def keys(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A self-signed certificate and a token, in files named like the keys of the Secrets."""
    folder = tmp_path_factory.mktemp("keys")
    request = "req -x509 -newkey rsa:2048 -noenc -keyout tls.key -out tls.crt -subj /CN=test"
    run("openssl", *request.split(), "-addext", "subjectAltName=IP:127.0.0.1", cwd=folder)
    (folder / "ca.crt").write_bytes((folder / "tls.crt").read_bytes())
    (folder / "token").write_text("a-token-for-the-test\n")
    return folder


@pytest.fixture(scope="module")
def cluster(keys: Path, tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """An API server whose default namespace enforces the restricted Pod Security Standard."""
    folder = tmp_path_factory.mktemp("cluster")
    (folder / "users.csv").write_text("secret,admin,1,system:masters\n")
    os.environ["KUBECONFIG"] = str(folder / "config")
    for setting in (
        f"set-cluster test --server=https://127.0.0.1:6443 --certificate-authority={keys}/ca.crt",
        "set-credentials admin --token=secret",
        "set-context test --cluster=test --user=admin",
        "use-context test",
    ):
        run("kubectl", "config", *setting.split())

    etcd = "http://127.0.0.1:2379"
    etcd_flags = (
        f"--data-dir={folder}/etcd --listen-client-urls={etcd} --advertise-client-urls={etcd}"
    )
    api_flags = f"""
        --etcd-servers={etcd} --bind-address=127.0.0.1 --advertise-address=127.0.0.1
        --endpoint-reconciler-type=none --service-cluster-ip-range=10.0.0.0/24
        --tls-cert-file={keys}/tls.crt --tls-private-key-file={keys}/tls.key
        --service-account-key-file={keys}/tls.key --service-account-signing-key-file={keys}/tls.key
        --service-account-issuer=test --token-auth-file={folder}/users.csv
    """
    with (
        background("etcd", *etcd_flags.split()),
        background("kube-apiserver", *api_flags.split()) as api,
    ):
        # It announces its readiness in no other way.
        while attempt("kubectl", "get", "--raw=/readyz").returncode != 0:
            assert api.poll() is None
            time.sleep(1)
        enforce = "pod-security.kubernetes.io/enforce=restricted"
        run("kubectl", "label", "namespace", "default", enforce)
        for account in ("default", "mandel"):
            run("kubectl", "create", "serviceaccount", account)
        run("kubectl", "create", "-f", "-", stdin=SERVICE_MONITORS)
        run("kubectl", "wait", "--for=condition=established", "crd", "--all")
        yield


@each_variant
@pytest.mark.usefixtures("cluster")
def test_the_api_server_accepts_the_chart(variant: str) -> None:
    run("helm", "install", variant, CHART, *set_flags(*VARIANTS[variant]))
    manifest = run("helm", "get", "manifest", variant)
    run("kubectl", "apply", "--dry-run=server", "--validate=strict", "-f", "-", stdin=manifest)
    stored = json.loads(run("kubectl", "get", "-o", "json", "-f", "-", stdin=manifest))["items"]
    kinds = {"Deployment", "Service", "PodDisruptionBudget"}
    more = {
        EXTRAS: {"HorizontalPodAutoscaler", "Ingress", "ServiceMonitor"},
        ADDITIONS: {"Ingress", "NetworkPolicy", "ServiceAccount"},
        CPU_POOL: {"HorizontalPodAutoscaler", "NetworkPolicy", "ServiceAccount"},
        GPU_POOL: {"NetworkPolicy", "ServiceAccount"},
    }
    kinds = kinds.union(*(more.get(setting, ()) for setting in VARIANTS[variant]))
    assert {item["kind"] for item in stored} == kinds
    headless = [item for item in stored if item.get("spec", {}).get("clusterIP") == "None"]
    assert [item["metadata"]["name"] for item in headless] == [f"{variant}-mandel-grpc"]


@pytest.mark.parametrize("name", ["defaults", "every-value"])
@pytest.mark.usefixtures("cluster")
def test_an_upgrade_from_the_first_release_changes_no_object(name: str) -> None:
    run("kubectl", "create", "namespace", name)
    apply = ["kubectl", "apply", f"--namespace={name}", "-f"]
    stored = ["kubectl", "get", f"--namespace={name}", "-o=json", "-f"]
    released = RELEASED / f"{name}.objects.yaml"
    run(*apply, released)
    before = run(*stored, released)
    today = run("helm", "template", "mandel", CHART, "-f", RELEASED / f"{name}.yaml")
    run(*apply, "-", stdin=today)
    assert run(*stored, "-", stdin=today) == before


@pytest.mark.usefixtures("cluster")
def test_the_api_server_refuses_what_the_schema_passes_through() -> None:
    too_low = "--set=resources.limits.memory=1Mi"
    assert "memory limit" in refusal("helm", "install", "bad", CHART, too_low)


@each_variant
@pytest.mark.usefixtures("cluster")
def test_the_pod_is_restricted_and_as_root_would_be_refused(variant: str) -> None:
    spec = pod_spec(*VARIANTS[variant])
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": variant}, "spec": spec}
    create = ["kubectl", "create", "--dry-run=server", "-f", "-"]
    run(*create, stdin=json.dumps(pod))
    spec["securityContext"] |= {"runAsNonRoot": False, "runAsUser": 0}
    assert 'violates PodSecurity "restricted' in refusal(*create, stdin=json.dumps(pod))


def container_command(program: str, pod: Object, keys: Path) -> list[Argument]:
    """Runs `program` as the pod's container: read-only, with its arguments and its Secrets."""
    (container,) = pod["containers"]
    command: list[Argument] = ["bwrap", "--die-with-parent", "--ro-bind", "/", "/", "--dev", "/dev"]
    command += ["--tmpfs", "/etc"]
    for variable in container.get("env", []):
        command += ["--setenv", variable["name"], variable.get("value", "")]
    for mount, volume in zip(
        container.get("volumeMounts", []), pod.get("volumes", []), strict=True
    ):
        for source in volume.get("projected", {}).get("sources", []):
            for item in source["secret"]["items"]:
                command += ["--ro-bind", keys / item["key"], Path(mount["mountPath"], item["path"])]
    return [*command, program, *container["args"]]


@each_variant
def test_the_server_takes_the_arguments_and_answers_the_probes(variant: str, keys: Path) -> None:
    settings = VARIANTS[variant]
    pod = pod_spec(*settings)
    (container,) = pod["containers"]
    ports = {port["name"]: port["containerPort"] for port in container["ports"]}
    has_gpu = "nvidia.com/gpu" in container["resources"]["limits"]
    program = "tests/e2e/emulated-server" if has_gpu else "server/mandel-server"
    with serving(*container_command(program, pod, keys)) as server:
        assert server.devices == ("cuda:0" if has_gpu else "cpu")
        assert (server.grpc, server.http) == (
            f"0.0.0.0:{ports['grpc']}",
            f"0.0.0.0:{ports['http']}",
        )
        for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
            request = container[probe]["httpGet"]
            fetch(f"http://127.0.0.1:{ports[request['port']]}{request['path']}")
        assert b"mandel_queue_seconds" in fetch(f"http://127.0.0.1:{ports['admin']}/metrics")

        client = ["client/mandel", "tile", "0", "0", "0", "--size=64", "-o", "/dev/null"]
        if SECRETS in settings:
            client += [f"--tls-ca={keys}/ca.crt", f"--tls-cert={keys}/tls.crt"]
            client += [f"--tls-key={keys}/tls.key"]
            assert "token" in refusal(*client)
            client += [f"--token-file={keys}/token"]
        run(*client)


def test_a_gpu_pod_with_no_gpu_fails_loudly(keys: Path) -> None:
    # The container's /dev has no GPU, even if the machine has one.
    message = refusal(*container_command("server/mandel-server", pod_spec(GPU), keys))
    assert "no GPU is usable" in message
