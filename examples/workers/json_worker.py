"""A worker for `--driver lines` that accepts JSON. For another parser, change `check`."""

import json
import sys


def check(data: bytes) -> None:
    json.loads(data.decode())


requests = sys.stdin.buffer
print("ready", flush=True)
while count := requests.readline():
    for _ in range(int(count)):
        try:
            check(requests.read(int(requests.readline())))
            print("accept")
        except ValueError as error:
            print("reject", str(error).replace("\\", r"\\").replace("\n", r"\n"))
    sys.stdout.flush()
