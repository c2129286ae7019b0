"""What a build of Mandel does, as lines of text that programs may have come to rely on.

`python -m tests.released.facts BIN CHART` prints them for the programs in BIN and a Helm chart.
"""

import hashlib
import io
import json
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path

import yaml
from PIL import Image

from tests.python.processes import ON_FREE_PORTS, Server, attempt, run, serving
from tests.released import probes

Facts = Iterator[str]

# In help, with its short name, its value and its environment variable.
FLAG = re.compile(r"^ {2,10}((?:-\w, +)?--[\w-]+(?: [A-Z]\S*)?(?: \(Env:\w+\))?)", re.M)
# Only the names of other headers are facts.
STEADY_HEADERS = re.compile("content-type|cache-control|allow|mandel-iterations|access-control-.*")


@dataclass
class Build:
    programs: dict[str, Path]
    chart: Path
    server: Server

    def command(self, line: str) -> list[str | Path]:
        program, *arguments = line.split()
        address = [] if program == "mandel-server" else [f"--server={self.server.grpc}"]
        return [self.programs[program], *address, *arguments]

    def request(self, line: str) -> tuple[HTTPResponse, bytes]:
        connection = HTTPConnection(self.server.http, timeout=60)
        method, target = line.split()
        connection.request(method, target)
        reply = connection.getresponse()
        body = reply.read()
        connection.close()
        return reply, body


@contextmanager
def started(programs: dict[str, Path], chart: Path) -> Iterator[Build]:
    # Messages name the iteration limit, whose default has risen.
    flags = ["--devices=cpu", "--cache-mb=0", "--max-iterations=10000000"]
    with serving(programs["mandel-server"], *flags, *ON_FREE_PORTS) as server:
        yield Build(programs, chart, server)


def leaves(value: object, path: str = "") -> Iterator[tuple[str, object]]:
    if isinstance(value, dict) and value:
        for key, member in value.items():
            yield from leaves(member, f"{path}.{key}")
    elif isinstance(value, list) and value:
        for item in value:
            yield from leaves(item, f"{path}[]")
    else:
        yield path, value


def json_keys(source: str, text: str | bytes) -> Facts:
    for path, value in leaves(json.loads(text, parse_int=float)):
        yield f"{source}: {path} is a {type(value).__name__}"


def fingerprint(file: bytes) -> str:
    """Of a PNG's pixels and record, which unlike its bytes are the same on every CPU."""
    if not file.startswith(b"\x89PNG"):
        return hashlib.sha256(file).hexdigest()[:16]
    image = Image.open(io.BytesIO(file))
    record = re.sub(r'"pixel_version":\d+,', "", image.info["mandel"])
    return f"{image.mode} {fingerprint(image.convert('RGB').tobytes())} {record}"


def flags(build: Build) -> Facts:
    for command in probes.COMMANDS:
        text = run(*build.command(f"{command} --help"))
        for flag in FLAG.findall(text):
            yield f"{command}: {' '.join(flag.split())}"


def exits(build: Build) -> Facts:
    with tempfile.TemporaryDirectory() as folder:
        for line in probes.COMMAND_LINES:
            result = attempt(*build.command(line), cwd=Path(folder))
            cause = result.stderr.partition("\n")[0] if result.returncode == 2 else ""
            yield f"{line}: {result.returncode} {cause}".strip()


def routes(build: Build) -> Facts:
    for line in probes.REQUESTS:
        reply, body = build.request(line)
        cause = body.decode().strip() if reply.status >= 400 else ""
        yield f"{line}: {reply.status} {cause}".strip()


def headers(build: Build) -> Facts:
    for line in probes.ROUTES:
        for name, value in build.request(line)[0].getheaders():
            if not STEADY_HEADERS.fullmatch(name.lower()):
                yield f"{line}: {name}"
            else:
                yield from (f"{line}: {name}: {item}" for item in value.split(", "))


def documents(build: Build) -> Facts:
    for line in probes.ROUTES:
        if ".json" in line:
            yield from json_keys(line, build.request(line)[1])
    for line in probes.JSON_COMMAND_LINES:
        yield from json_keys(line, run(*build.command(line)))


def metrics(build: Build) -> Facts:
    build.request("GET /tiles/0/0/0.png")
    for line in build.request("GET /metrics")[1].decode().splitlines():
        if line.startswith("# TYPE "):
            yield line.removeprefix("# TYPE ")
        elif not line.startswith("#"):
            yield " ".join([re.split("[{ ]", line)[0], *sorted(re.findall(r'(\w+)="', line))])


def chart(build: Build) -> Facts:
    for path, value in leaves(yaml.safe_load((build.chart / "values.yaml").read_text())):
        yield f"{path} = {value!r}"


def pixels(build: Build) -> Facts:
    for view in probes.SHALLOW_VIEWS:
        for style in probes.STYLES:
            reply, body = build.request(f"GET {view}&{style}")
            assert reply.status == 200, body
            yield f"{view}&{style}: {fingerprint(body)}"


KINDS: dict[str, Callable[[Build], Facts]] = {
    kind.__name__: kind
    for kind in [flags, exits, routes, headers, documents, metrics, chart, pixels]
}


def main() -> None:
    folder, chart = map(Path, sys.argv[1:])
    with started({name: folder.resolve() / name for name in probes.PROGRAMS}, chart) as build:
        for name, kind in KINDS.items():
            print(*(f"{name} | {fact}" for fact in sorted(set(kind(build)))), sep="\n")


if __name__ == "__main__":
    main()
