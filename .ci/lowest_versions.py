"""Print pip constraints that pin each dependency to the lowest version that pyproject.toml declares."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).resolve().parent.parent / "pyproject.toml").read_text("utf-8"))["project"]
for requirement in (*project["dependencies"], *project["optional-dependencies"]["parquet"]):
    lowest = re.match(r"([\w-]+)>=([\d.]+)", requirement)
    if lowest is None:
        raise SystemExit(f"{requirement} declares no lowest version. Add one with >=.")
    print("==".join(lowest.groups()))
