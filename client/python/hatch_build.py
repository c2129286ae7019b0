"""Generates mandel/v1 from the proto whenever the package is built."""

import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGE = Path(__file__).absolute().parent
PROTOS = PACKAGE.parents[1] / "proto"
PROTO = "mandel/v1/renderer.proto"
GENERATED = PACKAGE / "mandel/v1"


def generate() -> None:
    outputs = [f"--{kind}_out={PACKAGE}" for kind in ("python", "grpc_python")]
    outputs += [f"--{kind}_out=quiet:{PACKAGE}" for kind in ("mypy", "mypy_grpc")]
    # protoc looks for its plugins on PATH, which lacks an environment that is not activated.
    path = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])
    command = [sys.executable, "-m", "grpc_tools.protoc", f"-I{PROTOS}", *outputs, PROTO]
    subprocess.run(command, env=os.environ | {"PATH": path}, check=True)
    (GENERATED / "__init__.py").touch()


def version_after(label: str, module: str) -> str:
    (version,) = re.findall(rf"{label}\W+([\d.]+)", (GENERATED / module).read_text("utf-8"))[:1]
    return str(version)


class Stubs(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # A source archive has the modules in place of the proto.
        if (PROTOS / PROTO).exists():
            generate()
        build_data["dependencies"] += [
            "grpcio>=" + version_after("GRPC_GENERATED_VERSION", "renderer_pb2_grpc.py"),
            "protobuf>=" + version_after("Protobuf Python Version", "renderer_pb2.py"),
        ]


if __name__ == "__main__":
    generate()
