"""Reports the share of true claims about plain arithmetic and branching functions that come back `proven`."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent
TARGET = 0.8


def verify(claimant: str, language: str) -> tuple[list[dict[str, Any]], float]:
    with tempfile.TemporaryDirectory() as folder:
        root = shutil.copytree(BENCH / "proofs" / language, Path(folder, language))
        shutil.copy(BENCH / "proofs/true-claims.yaml", root / "all.claims.yaml")
        environment = {**os.environ, "VIRTUAL_ENV": str(BENCH.parent / "tools/.venv")}
        started = time.perf_counter()
        command = [os.path.abspath(claimant), "verify", "--format", "json"]
        run = subprocess.run(command, cwd=root, env=environment, check=False, stdout=subprocess.PIPE)
        return json.loads(run.stdout)["claims"], time.perf_counter() - started


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claimant")
    claimant = parser.parse_args().claimant
    missed, is_met = [], True
    print("| Language | Claims | Proven | Share | Time |\n|---|---|---|---|---|")
    for language in ("python", "typescript", "rust"):
        claims, seconds = verify(claimant, language)
        others = [claim for claim in claims if claim["verdict"] != "proven"]
        share = 1 - len(others) / len(claims)
        print(f"| {language} | {len(claims)} | {len(claims) - len(others)} | {share:.0%} | {seconds:.1f} s |")
        missed += [(language, claim) for claim in others]
        is_met &= share >= TARGET and all(claim["verdict"] == "holds" for claim in others)
    print()
    for language, claim in missed:
        why = claim.get("unproven") or claim["reason"]
        print(f"- {language} `{claim['key']}::{claim['name']}` {claim['verdict']}: {why}")
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
