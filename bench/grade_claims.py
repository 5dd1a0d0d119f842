"""Times `claimant grade` on inflection by its tests, by a few claims, and with lessons and pins."""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

from grade_python import SUBJECTS, fetch, grade, install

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

RUNS = {
    "by tests": ["--no-lessons", "--force"],
    "by claims": ["--by", "claims", "--no-lessons", "--force"],
    "by tests, with lessons": ["--force"],
    "pinning, and grading again": ["--pin"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claimant", type=Path)
    claimant = str(parser.parse_args().claimant.resolve())
    with tempfile.TemporaryDirectory() as name:
        install(Path(name))
        root = fetch(Path(name), "inflection")
        (root / "inflection.claims.yaml").write_text(CLAIMS)
        for title, options in RUNS.items():
            seconds, mutants = grade(claimant, root, SUBJECTS["inflection"], *options)
            outcomes = Counter(mutant["outcome"] for mutant in mutants)
            print(f"{title}: {seconds:.2f} s, {1000 * seconds / len(mutants):.1f} ms a mutant, {dict(outcomes)}")


if __name__ == "__main__":
    main()
