"""An adapter for `*.toy` files: `goto` is a finding, and each `+` has a mutant."""

import json
import os
import re
import sys

GATE = sys.argv[1]


def answer(kind, body):
    if kind == "hello":
        gates = [{"name": "no-goto", "summary": "a jump", "explanation": "Jumps are hard to follow."}]
        capabilities = ["findings", "mutants"]
        return {"contract": 1, "language": "toy", "files": ["*.toy"], "capabilities": capabilities, "gates": gates}
    lines = list(enumerate(body["source"].splitlines(), 1))
    if kind == "index":
        return {"syntax_error": next(({"line": at, "end_line": at} for at, text in lines if text == "?"), None)}
    if kind == "findings":
        return [{"gate": GATE, "line": at, "message": "it jumps"} for at, text in lines if text.startswith("goto")]
    whole = {"line": 1, "end_line": len(lines)}
    return [
        {"operator": "arith-flip", "start": plus.start(), "end": plus.end(), "replacement": "-", "runs_with": whole}
        for plus in re.finditer(rb"\+", body["source"].encode())
    ]


for line in os.fdopen(3):
    [(kind, body)] = json.loads(line).items()
    os.write(4, json.dumps({kind: answer(kind, body)}).encode() + b"\n")
