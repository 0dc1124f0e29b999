"""Runs one measurement, cut off from the network: a peer's defaults would otherwise call hosted services."""

import importlib
import json
import sys

from engine.processes.offline import give_up_network

if __name__ == "__main__":
    give_up_network()
    module, function, args = sys.argv[1:]
    figures = getattr(importlib.import_module(f"{__package__}.{module}"), function)(*json.loads(args))
    print(f"\n{json.dumps(figures)}", flush=True)
