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
# These alone also run on the packages that ship without their tests.
NEED_NO_TESTS = (
    "silent-failure",
    "vestigial",
    "dead-branch",
    "cover-the-mirror",
    "disposable-leak",
    "cohesion",
    "resource-leak",
)
GATES = ("no-op-paths", "boundary-tests", "trace-requirements", "pin-values", *NEED_NO_TESTS)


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
    Subject("ansible-core", "2.18.1"),
    Subject("asyncssh", "2.24.1"),
    Subject("bandersnatch", "6.5.0"),
    Subject("borgmatic", "2.1.10"),
    Subject("breezy", "3.3.9"),
    Subject("datalad", "1.7.1"),
    Subject("deluge", "2.2.0"),
    Subject("django-allauth", "65.21.1"),
    Subject("eventlet", "0.41.3"),
    Subject("gevent", "26.9.0"),
    Subject("glance", "29.0.0"),
    Subject("gramps", "6.0.8"),
    Subject("gunicorn", "27.0.1"),
    Subject("ironic-python-agent", "13.0.0"),
    Subject("jupyter-server", "2.21.1"),
    Subject("kombu", "5.7.0"),
    Subject("limnoria", "2026.10.4"),
    Subject("oslo-messaging", "18.3.1"),
    Subject("pyinfra", "3.10.0"),
    Subject("sanic", "25.12.1"),
    Subject("streamlink", "8.6.3"),
    Subject("swift", "2.38.3"),
    Subject("trytond", "7.4.0"),
    Subject("wagtail", "8.0.1"),
    Subject("errbot", "6.2.1", gates=NEED_NO_TESTS),
    Subject("fsspec", "2026.9.0", gates=NEED_NO_TESTS),
    Subject("octoprint", "1.11.8", gates=NEED_NO_TESTS),
    Subject("pymodbus", "3.16.1", gates=NEED_NO_TESTS),
    Subject("sopel", "8.0.4", gates=NEED_NO_TESTS),
    Subject("@signalwire/js", "3.30.0", ("src",)),
    Subject("@theia/core", "1.75.0", ("src",)),
    Subject("@theia/plugin-ext", "1.75.0", ("src",)),
    Subject("@uppy/core", "3.13.1", ("src",)),
    Subject("@wordpress/components", "41.0.0", ("src",)),
    Subject("@wordpress/editor", "15.0.0", ("src",)),
    Subject("pino", "10.4.0", ("*.js", "lib", "test")),
    Subject("sails", "1.5.18", ("bin", "lib", "test")),
    Subject("@blocksuite/store", "0.22.4", ("src",), NEED_NO_TESTS),
    Subject("@finos/legend-application-studio", "28.19.75", ("src",), NEED_NO_TESTS),
    Subject("@hocuspocus/server", "4.7.0", ("src",), NEED_NO_TESTS),
    Subject("@jupyterlab/services", "7.6.6", ("src",), NEED_NO_TESTS),
    Subject("@opensumi/ide-editor", "3.9.0", ("src",), NEED_NO_TESTS),
    Subject("hls.js", "1.7.4", ("src",), NEED_NO_TESTS),
    Subject("mineflayer", "4.39.0", ("lib",), NEED_NO_TESTS),
    Subject("nightwatch", "3.16.0", ("lib",), NEED_NO_TESTS),
    Subject("webtorrent", "3.0.21", ("index.js", "lib"), NEED_NO_TESTS),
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

    return [finding for subject in subjects for finding in check_one(subject)]
