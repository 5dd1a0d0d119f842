"""A good adapter with one fault: `proxy.py FAULT COMMAND...`."""

import json
import os
import random
import subprocess
import sys
import time

fault, *command = sys.argv[1:]
good = subprocess.Popen(
    ["sh", "-c", 'exec "$@" 3<&0 4>&1 1>&2', "sh", *command], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
)
DEFINITIONS = {
    "one_hash": lambda it: {"form": "0", "sig": "0"},
    "hashes_names": lambda it: {"form": f"#{it['name']}", "sig": f"#{it['name']}"},
    "bare": lambda it: {"parameters": [{"name": "all", "passing": "rest"}], "docs": None},
    "hides_effects": lambda it: {"effect": None},
}


def ask(request):
    print(json.dumps(request), file=good.stdin, flush=True)
    while (reply := json.loads(good.stdout.readline())) == "progress":
        pass
    return reply


def answer(request):
    [(kind, content)] = request.items()
    stage = "load" if kind == "call" and not content["inputs"] else kind
    if fault == f"hangs_at_{stage}":
        time.sleep(600)
    while fault == f"stalls_at_{stage}":
        print(json.dumps("progress"), file=replies, flush=True)
        time.sleep(0.005)
    while fault == f"pesters_at_{stage}":
        print(json.dumps({"ask": {"source": "pricing.rb"}}), file=replies, flush=True)
        requests.readline()
    if fault == f"crashes_at_{stage}":
        sys.exit("out of cheese")
    if fault == f"babbles_at_{stage}":
        return {"nonsense": 1}
    if fault == f"misfits_at_{stage}":
        return {"results": {"values": []}}
    if kind in ("draw", "find"):
        return {"drawn": [random.randrange(2000, 10**9)]}
    if kind == "call" and fault == "never_calls":
        return {"results": {"values": [arguments[0] for arguments in content["inputs"]]}}
    reply = ask(request)
    if kind == "hello" and fault == "bad_engine":
        reply["hello"].update(engine={"name": "dice", "version": "1"}, capabilities=["draw", "find"])
    if kind == "hello" and fault == "names_a_runner":
        reply["hello"].update(runner=command)
    if kind == "call" and fault == "stringifies":
        reply["results"]["values"] = [json.dumps(value) for value in reply["results"]["values"]]
    if kind == "index" and fault in DEFINITIONS:
        for definition in reply["index"]["definitions"]:
            definition.update(DEFINITIONS[fault](definition))
    return reply


requests, replies = os.fdopen(3, encoding="utf-8"), os.fdopen(4, "w")
for line in requests:
    print(json.dumps(answer(json.loads(line))), file=replies, flush=True)
