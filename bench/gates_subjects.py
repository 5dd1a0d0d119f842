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
# These had fewer than five findings in all the other subjects.
RAREST_GATES = ("no-op-paths", "cohesion")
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
    Subject("celery", "5.4.0"),
    Subject("click", "8.1.7"),
    Subject("flask", "3.1.0"),
    Subject("httpx", "0.27.2"),
    Subject("paramiko", "3.5.0"),
    Subject("poetry", "1.8.5"),
    Subject("scrapy", "2.12.0"),
    Subject("tornado", "6.4.2"),
    Subject("werkzeug", "3.1.3"),
    Subject("@reduxjs/toolkit", "1.9.7", ("src",)),
    Subject("@tanstack/query-core", "5.8.3", ("src",)),
    Subject("aedes", "0.51.3", ("aedes.js", "lib", "test")),
    Subject("autocannon", "8.0.0", ("autocannon.js", "lib", "test")),
    Subject("fastify", "5.2.0", ("fastify.js", "lib", "test")),
    Subject("mercurius", "15.1.0", ("index.js", "lib", "test")),
    Subject("sharedb", "5.1.1", ("lib", "test")),
    Subject("zod", "3.25.76", ("src",)),
    Subject("mobx", "6.13.5", ("src",), RARE_GATES),
    Subject("mongodb", "6.12.0", ("src",), RARE_GATES),
    Subject("pm2", "5.4.3", ("lib",), RARE_GATES),
    Subject("puppeteer-core", "23.11.1", ("src",), RARE_GATES),
    Subject("rxjs", "7.8.1", ("src",), RARE_GATES),
    Subject("undici", "7.2.0", ("lib",), RARE_GATES),
    Subject("xterm", "5.3.0", ("src",), RARE_GATES),
    Subject("aiohttp", "3.11.11", gates=RAREST_GATES),
    Subject("cherrypy", "18.10.0", gates=RAREST_GATES),
    Subject("dulwich", "0.22.7", gates=RAREST_GATES),
    Subject("ipython", "8.31.0", gates=RAREST_GATES),
    Subject("jupyterhub", "5.2.1", gates=RAREST_GATES),
    Subject("sphinx", "8.1.3", gates=RAREST_GATES),
    Subject("@trpc/server", "10.45.2", ("src",), ("cohesion",)),
    Subject("webpack", "5.97.1", ("lib",), ("cohesion",)),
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
        run(["tar", "xzf", archive, *(f"package/{path}" for path in ("package.json", *subject.kept))], scratch)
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
