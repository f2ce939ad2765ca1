"""Run the benchmarks in `measures`, or only those named: `python -m benchmarks [NAME]...`."""

import compileall
import pkgutil
import sys
from importlib import import_module

from benchmarks import measures
from benchmarks.harness import ROOT

BENCHMARKS = [module.name for module in pkgutil.iter_modules(measures.__path__)]


def main(names: list[str]) -> int:
    if unknown := set(names) - set(BENCHMARKS):
        raise SystemExit(f"No benchmark is called {unknown.pop()}. Choose from: {', '.join(BENCHMARKS)}.")
    # An installed package has its bytecode; a checkout may not.
    compileall.compile_dir(ROOT / "ukarec", quiet=1)
    missed = 0
    for name in names or BENCHMARKS:
        for figure in import_module(f"benchmarks.measures.{name}").figures():
            bar = f"{'>=' if figure.higher_is_better else '<='} {figure.bar:g}"
            verdict = "holds" if figure.holds else "MISSED"
            print(f"{figure.name:56} {figure.value:7.3g}  {bar:8} {verdict:7} ({figure.detail})", flush=True)
            missed += not figure.holds
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
