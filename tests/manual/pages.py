"""The manual, as text."""

import re
from pathlib import Path

PAGES = {
    path: path.read_text()
    for path in [Path("README.md"), Path("CONTRIBUTING.md"), *sorted(Path("docs").glob("*.md"))]
}


def blocks(page: str, language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[Path(page)], re.DOTALL | re.MULTILINE)
