"""Measures the precision and the recall of the gates, on published projects that they were not tuned on."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import gates_precision
import gates_recall
from gates_subjects import SUBJECTS, check, install


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claimant", type=os.path.abspath)
    parser.add_argument("--keep", type=os.path.abspath, help="a folder for the subjects and their seeded copies")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(args.keep or name)
        install(folder)
        sys.path.append(str(folder / "tools"))
        findings = check(args.claimant, folder, SUBJECTS)
        print("Precision, by a model's labels\n")
        gates_precision.report(findings)
        print("\nRecall, of seeded faults\n")
        gates_recall.report(args.claimant, folder, findings)


if __name__ == "__main__":
    main()
