"""Lists the patterns that the last step of a trace tried on memref ops."""

import json
import sys

events = json.load(sys.stdin)["steps"][-1]["patterns"]
print(*sorted({event["name"] for event in events if event["op"].startswith("memref.")}), sep="\n")
