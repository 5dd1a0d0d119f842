"""Times `claimant grade` by claims beside the same by tests."""

import argparse
import os
import tempfile
from pathlib import Path

from grade_python import fetch, grade, install
from subjects import write_project
from verify import TOOLS

FUNCTIONS, MODULES = 30, 3
CLAIMS = """
inflection.dasherize:
  claims:
    - {name: replaces, statement: "f(word) == word.replace('_', '-')"}
inflection.ordinal:
  claims:
    - name: by_last_digits
      statement: "f(n) == ('th' if 10 < abs(n) % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(abs(n) % 10, 'th'))"
inflection.ordinalize:
  claims:
    - {name: joins, statement: "f(number) == str(number) + ordinal(number)"}
inflection.camelize:
  claims:
    - name: round_trip
      statement: "underscore(f(string)) == string"
      domain: {string: {type: str, regex: "[a-z]{2,5}(_[a-z]{2,5}){0,3}"}}
inflection.pluralize:
  claims:
    - {name: adds_s, statement: "f(word + 'k') == word + 'ks'", domain: {word: {type: str, regex: "[a-z]{1,6}"}}}
"""


def compare(claimant: str, title: str, root: Path, sources: str) -> None:
    each, cells = [], [title]
    for by in ("tests", "claims"):
        seconds, mutants = grade(claimant, root, sources, "--by", by, "--no-lessons")
        executed = [mutant["outcome"] for mutant in mutants if mutant["outcome"] not in ("uncovered", "error")]
        each.append(seconds / len(executed))
        cells.append(f"{each[-1] * 1000:.1f} ms ({len(executed)}, of which {executed.count('survived')} survive)")
    print("|", " | ".join([*cells, f"{each[0] / each[1]:.1f}x"]), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claimant", type=os.path.abspath)
    claimant = parser.parse_args().claimant
    print("| Subject | By tests, a mutant | By claims | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ.update(VIRTUAL_ENV=str(TOOLS / ".venv"), XDG_CACHE_HOME=f"{folder}/cache")
        write_project(folder / "properties", "python", FUNCTIONS, MODULES)
        compare(claimant, "properties, as Hypothesis tests and as claims", folder / "properties", ".")
        install(folder)
        root = fetch(folder, "inflection")
        (root / "inflection.claims.yaml").write_text(CLAIMS)
        compare(claimant, "inflection, its 455 examples and five claims", root, "inflection")


if __name__ == "__main__":
    main()
