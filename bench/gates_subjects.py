"""The published projects that the gates are measured on, and the findings of `check` in them."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
TOOLS = ["unearth==0.17.5", "tree-sitter==0.25.2", "tree-sitter-python==0.25.0", "tree-sitter-typescript==0.23.2"]
# These report seldom and need no tests, so they alone also run on the packages that ship without any.
RARE_GATES = ("dead-branch", "cover-the-mirror", "disposable-leak", "cohesion", "resource-leak")
GATES = (
    "no-op-paths",
    "boundary-tests",
    "silent-failure",
    "vestigial",
    "trace-requirements",
    "pin-values",
    *RARE_GATES,
)


@dataclass(frozen=True)
class Subject:
    name: str
    version: str
    # What to keep of an npm package: its source as it was written, and its tests. An sdist is kept whole.
    kept: tuple[str, ...] = ()
    gates: tuple[str, ...] = GATES

    @property
    def language(self) -> str:
        return "typescript" if self.kept else "python"

    def root(self, folder: Path) -> Path:
        return folder / "subjects" / self.name.replace("/", "-")


SUBJECTS = [
    Subject("apscheduler", "3.11.0"),
    Subject("circus", "0.18.0"),
    Subject("kafka-python", "2.0.2"),
    Subject("mopidy", "3.4.2"),
    Subject("pgcli", "4.1.0"),
    Subject("pyftpdlib", "2.0.1"),
    Subject("redis", "5.2.1"),
    Subject("urllib3", "2.3.0"),
    Subject("uvicorn", "0.34.0"),
    Subject("@automerge/automerge-repo", "1.2.1", ("src", "test")),
    Subject("@dxos/network-manager", "2.33.8", ("src",)),
    Subject("@eclipse-glsp/client", "2.2.1", ("src",)),
    Subject("amqplib", "0.10.5", ("callback_api.js", "channel_api.js", "lib", "test")),
    Subject("ldapjs", "3.0.7", ("lib", "test")),
    Subject("maplibre-gl", "4.7.1", ("src",)),
    Subject("ssh2", "1.16.0", ("lib", "test")),
    Subject("wildduck", "1.45.4", ("imap-core", "lib", "test")),
    Subject("@datadog/browser-rum-core", "5.35.0", ("src",), RARE_GATES),
    Subject("@grpc/grpc-js", "1.12.5", ("src",), RARE_GATES),
    Subject("karma", "6.4.4", ("lib",), RARE_GATES),
    Subject("nodemailer", "6.9.16", ("lib",), RARE_GATES),
]


@dataclass(frozen=True)
class Finding:
    project: str
    version: str
    file: str
    line: int
    gate: str
    fingerprint: str
    message: str

    @property
    def key(self) -> tuple[str, str]:
        return self.project, self.fingerprint


def run(command: list[str], folder: Path, codes: tuple[int, ...] = (0,)) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode in codes, (command, folder, done.stderr)
    return done.stdout


def download(subject: Subject, folder: Path) -> None:
    """Unpacks it, and runs none of its code, as `pip download` would."""
    root, scratch = subject.root(folder), subject.root(folder / "downloads")
    if root.exists():
        return
    scratch.mkdir(parents=True, exist_ok=True)
    if subject.language == "python":
        unearth = ["env", f"PYTHONPATH={folder / 'tools'}", sys.executable, "-m", "unearth", "--no-binary"]
        answer = run([*unearth, "--download", str(scratch), f"{subject.name}=={subject.version}"], scratch)
        unpacked = Path(json.loads(answer)["local_path"])
    else:
        archive = run(["npm", "pack", "--ignore-scripts", f"{subject.name}@{subject.version}"], scratch).strip()
        # The archive's one folder may have any name.
        tar = ["tar", "xzf", archive, "--transform=s,^[^/]*,package,S", "--wildcards", "--no-wildcards-match-slash"]
        run([*tar, *(f"*/{path}" for path in ("package.json", *subject.kept))], scratch)
        unpacked = scratch / "package"
    shutil.move(unpacked, root)


def install(folder: Path) -> None:
    (folder / "subjects").mkdir(parents=True, exist_ok=True)
    pip = [str(BENCH.parent / "tools/.venv/bin/uv"), "pip", "install", "--python", sys.executable]
    run([*pip, "--target", "tools", *TOOLS], folder)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda subject: download(subject, folder), SUBJECTS))


def check(claimant: str, folder: Path, subjects: list[Subject]) -> list[Finding]:
    def check_one(subject: Subject) -> list[Finding]:
        flags = [f"--gate={gate}" for gate in subject.gates]
        report = json.loads(run([claimant, "check", "--format", "json", *flags], subject.root(folder), codes=(0, 1)))
        fields = ("file", "line", "gate", "fingerprint", "message")
        return [Finding(subject.name, subject.version, *(each[name] for name in fields)) for each in report["findings"]]

    with ThreadPoolExecutor(4) as pool:
        return [finding for findings in pool.map(check_one, subjects) for finding in findings]
