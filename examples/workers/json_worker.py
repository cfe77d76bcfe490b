"""A worker for --driver lines that accepts what Python's json module reads."""

import json
import sys

requests = sys.stdin.buffer
print("ready", flush=True)
while count := requests.readline():
    for _ in range(int(count)):
        try:
            json.loads(requests.read(int(requests.readline())).decode())
            print("accept")
        except ValueError:
            print("reject")
    sys.stdout.flush()
