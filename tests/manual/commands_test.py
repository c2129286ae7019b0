"""Runs the manual's commands and Python as they are printed, but for the server's ports.

Those that build, install or deploy are left to tests/deploy and tests/examples, and the map
clients' to tests/viewer.
"""

import os
import re
import sys
from pathlib import Path

from tests.manual.pages import PAGES, blocks
from tests.python.processes import Server, run

RUN_HERE = re.compile(r"(?:\./run )?((?:mandel|mandel-load|curl|grpcurl|ffmpeg) .*)")
ELSEWHERE = re.compile(
    r"(\./run|sudo|tar|docker|helm|apt|cmake|/tmp/pyramid/pyramid|pip|npm|gdal_translate|openssl"
    r"|mandel-server) "
)


def aimed_at(server: Server, text: str) -> str:
    return text.replace("127.0.0.1:50051", server.grpc).replace("127.0.0.1:8080", server.http)


def test_every_command_succeeds(server: Server, tmp_path: Path) -> None:
    env = os.environ | {
        "PATH": f"{Path('client').absolute()}:{os.environ['PATH']}",
        "MANDEL_SERVER": server.grpc,
    }
    # The other pages use the tutorial's files.
    pages = sorted(PAGES, key=lambda path: path.name != "tutorial.md")
    script = "".join(block for path in pages for block in blocks(str(path), "sh"))
    ran = 0
    for line in script.replace("\\\n", "").splitlines():
        command = RUN_HERE.fullmatch(line)
        if not command:
            assert ELSEWHERE.match(line), line
            continue
        # A threshold is a timed test.
        untimed = re.sub(r"--max-latency \S+", "--max-latency p99=1h", command[1])
        run("bash", "-c", aimed_at(server, untimed), cwd=tmp_path, env=env)
        ran += 1
    assert ran > 25


def test_the_python_runs(server: Server, tmp_path: Path) -> None:
    blocking, with_asyncio = blocks("docs/python.md", "python")
    body = "".join(f"    {line}\n" for line in with_asyncio.splitlines())
    program = f"import asyncio\n{blocking}async def main():\n{body}asyncio.run(main())"
    env = os.environ | {"MANDEL_SERVER": server.grpc}
    run(sys.executable, "-c", aimed_at(server, program), cwd=tmp_path, env=env)
    assert (tmp_path / "frame.png").read_bytes().startswith(b"\x89PNG")
