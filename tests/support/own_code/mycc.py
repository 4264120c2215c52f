"""A user's command-line compiler: `mycc.py FAULT IN OUT`. It cancels pairs, and its fault strikes on `t` gates."""

import os
import signal
import sys
import time

fault, source, result = sys.argv[1:]
with open(source) as file:
    lines = file.read().splitlines()
kept = []
for line in lines:
    if kept and kept[-1] == line and line.split()[0] in ("h", "x", "cx", *["s"] * (fault == "cancel")):
        kept.pop()
    else:
        kept.append(line)
if any(line.startswith("t ") for line in lines):
    if fault == "exit":
        sys.exit("mycc: lost track of a gate")
    if fault == "refuse":
        sys.exit(77)
    if fault == "signal":
        os.kill(os.getpid(), signal.SIGSEGV)
    if fault == "silent":
        sys.exit(0)
    if fault == "garbage":
        kept.append("t nowhere[0];")
    while fault == "flood":
        print("x" * 2**20)
    while fault == "work" and time.process_time() < 0.3:
        pass
    if fault in ("hang", "orphan"):
        if (child := os.fork()) == 0:
            time.sleep(60)
            os._exit(0)
        with open("children", "a") as file:
            print(os.getpid(), child, file=file)
        time.sleep(60 if fault == "hang" else 0)
with open(result, "w") as file:
    print(*kept, sep="\n", file=file)
