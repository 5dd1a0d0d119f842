"""What an editor, an agent and a browser do with claimant's three servers."""

import json
import re
import subprocess
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import Any

from scale_meter import Meter


class Client:
    """JSON-RPC over a process's pipes: a message a line, or each behind a header."""

    def __init__(self, process: subprocess.Popen[bytes], has_headers: bool) -> None:
        assert process.stdin and process.stdout
        self._to, self._from, self._has_headers = process.stdin, process.stdout, has_headers

    def tell(self, method: str, params: object, **rest: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **rest}).encode()
        self._to.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) if self._has_headers else body + b"\n")
        self._to.flush()

    def wait_for(self, is_wanted: Callable[[Any], bool]) -> Any:
        while True:
            line = self._from.readline()
            if self._has_headers:
                self._from.readline()
                line = self._from.read(int(line.split()[1]))
            if is_wanted(message := json.loads(line)):
                return message

    def ask(self, method: str, params: object) -> Any:
        self.tell(method, params, id=1)
        return self.wait_for(lambda message: message.get("id") == 1)["result"]


def edit(meter: Meter, file: Path) -> None:
    """Opens a Python file, and saves it with a fault."""
    document = {"uri": file.as_uri(), "languageId": "python", "version": 1, "text": file.read_text()}

    def save(client: Client, function: str) -> None:
        with file.open("a") as source:
            source.write(
                f"\n\ndef {function}(job):\n    try:\n        return job()\n    except Exception:\n        pass\n"
            )
        client.tell("textDocument/didSave", {"textDocument": document})
        line = file.read_text().count("\n") - 2

        def has_it(message: Any) -> bool:
            params = message.get("params", {})
            is_ours = params.get("uri") == document["uri"]
            return is_ours and any(it["range"]["start"]["line"] == line for it in params["diagnostics"])

        client.wait_for(has_it)

    with meter.serving("lsp") as process:
        client = Client(process, has_headers=True)
        with meter.step("LSP, first diagnostics", process.pid):
            client.ask("initialize", {"capabilities": {}, "rootUri": meter.root.as_uri()})
            client.tell("initialized", {})
            client.tell("textDocument/didOpen", {"textDocument": document})
            save(client, "first")
        with meter.step("LSP, after a save", process.pid):
            save(client, "second")
        with meter.step("LSP, hover", process.pid):
            client.ask("textDocument/hover", {"textDocument": document, "position": {"line": 0, "character": 6}})
    file.write_text(str(document["text"]))


def call_tool(meter: Meter, tool: str, arguments: object, verdict: str) -> None:
    with meter.serving("mcp") as process:
        client = Client(process, has_headers=False)
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
        client.ask("initialize", hello)
        client.tell("notifications/initialized", {})
        with meter.step(f"MCP, `{tool}`", process.pid):
            text = client.ask("tools/call", {"name": tool, "arguments": arguments})["content"][0]["text"]
        assert text.startswith(verdict), text


def browse(meter: Meter) -> None:
    meter.run("`dashboard --out`", "dashboard", "--out", f"{meter.root}.html")
    with meter.serving("dashboard") as process:
        assert process.stdout
        address = next(found[0] for line in process.stdout if (found := re.search(r"http://\S+", line.decode())))
        browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
        with meter.step("dashboard, served", process.pid):
            browser.open(address).read()
