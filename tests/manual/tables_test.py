"""The manual names only what exists, and every option."""

import json
import os
import re
from pathlib import Path

from tests.manual.pages import PAGES
from tests.python.fixtures import CHECKOUT, fetch
from tests.python.processes import Server, run

API = PAGES[Path("docs/api.md")]
PROSE = {path: re.sub(r"```.*?```", "", text, flags=re.DOTALL) for path, text in PAGES.items()}
SUBCOMMANDS = ["tile", "frame", "zoom", "find", "tiles", "info"]


def flags_in(text: str) -> set[str]:
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


def test_the_table_of_options_has_the_servers_names_and_choices(server: Server) -> None:
    info = json.loads(fetch(f"http://{server.http}/info.json"))
    table = API.split("## Options\n")[1].split("\n### ")[0]
    first_cells = " ".join(re.findall(r"^\| (`.*?) \|", table, re.MULTILINE))
    assert set(re.findall(r"`(\w+)`", first_cells)) == {each["name"] for each in info["options"]}
    choices = [choice for each in info["options"] for choice in each.get("choices", [])]
    assert [name for name in choices + info["palettes"] if f"`{name}`" not in API] == []


def test_every_flag_in_the_prose_is_one_of_a_programs() -> None:
    commands = [["client/mandel", name] for name in SUBCOMMANDS]
    commands += [["client/mandel-load"], ["server/mandel-server"]]
    known = flags_in(" ".join(run(*command, "--help") for command in commands))
    of_other_tools = {"--gpus", "--cxxopt", "--lint", "--exclude-source-info"}
    of_the_benchmark = {"--filter", "--baseline", "--full", "--gpu"}
    for path, text in PROSE.items():
        assert flags_in(text) - known - of_other_tools - of_the_benchmark == set(), path


def test_every_link_leads_to_a_file_and_a_heading() -> None:
    for path, text in PROSE.items():
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = Path(os.path.normpath(path.parent / name)) if name else path
            assert (CHECKOUT / target).exists(), f"{path}: {name}"
            headings = re.findall(r"^#+ (.*)", PAGES.get(target, ""), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
            assert not anchor or anchor in anchors, f"{path}: {name}#{anchor}"
