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
    Subject("asyncua", "1.1.5"),
    Subject("certbot", "3.1.0"),
    Subject("ipyparallel", "9.0.0"),
    Subject("kopf", "1.37.4"),
    Subject("ldap3", "2.9.1"),
    Subject("lektor", "3.3.12"),
    Subject("mailman", "3.3.10"),
    Subject("mycli", "1.29.2"),
    Subject("napari", "0.5.5"),
    Subject("parsl", "2025.1.13"),
    Subject("psutil", "6.1.1"),
    Subject("pyatv", "0.16.0"),
    Subject("python-swiftclient", "4.6.0"),
    Subject("roundup", "2.4.0"),
    Subject("taskflow", "5.10.0"),
    Subject("trio", "0.28.0"),
    Subject("twisted", "24.11.0"),
    Subject("virtualenv", "20.29.1"),
    Subject("visidata", "3.1.1"),
    Subject("xonsh", "0.19.0"),
    Subject("zodb", "6.0"),
    Subject("aiokafka", "0.12.0", gates=NEED_NO_TESTS),
    Subject("elastic-apm", "6.23.0", gates=NEED_NO_TESTS),
    Subject("radicale", "3.4.1", gates=NEED_NO_TESTS),
    Subject("spyder", "6.0.3", gates=NEED_NO_TESTS),
    Subject("@blocknote/core", "0.22.0", ("src",)),
    Subject("@cycle/dom", "23.1.0", ("src", "test")),
    Subject("@deepstream/client", "7.0.4", ("src",)),
    Subject("@inrupt/solid-client", "2.1.2", ("src",)),
    Subject("@jbrowse/plugin-linear-genome-view", "1.7.11", ("src",)),
    Subject("@ledgerhq/live-common", "34.18.0", ("src",)),
    Subject("@openedx/paragon", "22.13.0", ("src", "lib", "bin")),
    Subject("@tldraw/editor", "3.7.0", ("src",)),
    Subject("aerospike", "5.13.2", ("lib", "test")),
    Subject("apostrophe", "4.11.2", ("index.js", "lib", "modules", "test")),
    Subject("convex", "1.17.4", ("src",)),
    Subject("memcached", "2.2.2", ("lib", "test")),
    Subject("nedb", "1.8.0", ("lib", "test")),
    Subject("node-resque", "9.3.8", ("src", "__tests__")),
    Subject("selenium-webdriver", "3.6.0", ("*.js", "firefox", "http", "io", "lib", "net", "remote", "test")),
    Subject("socketcluster-server", "19.1.0", ("*.js", "test")),
    Subject("strong-remoting", "3.17.0", ("lib", "test")),
    Subject("waterline", "0.15.2", ("lib", "test")),
    Subject("@azure/msal-browser", "3.28.0", ("src",), NEED_NO_TESTS),
    Subject("codeceptjs", "3.6.10", ("lib",), NEED_NO_TESTS),
    Subject("jsforce", "3.6.3", ("src",), NEED_NO_TESTS),
    Subject("mountebank", "2.9.1", ("src",), NEED_NO_TESTS),
    Subject("node-opcua-client", "2.139.0", ("source",), NEED_NO_TESTS),
    Subject("scratch-vm", "4.8.115", ("src",), NEED_NO_TESTS),
    Subject("shaka-player", "4.12.6", ("lib", "ui"), NEED_NO_TESTS),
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
