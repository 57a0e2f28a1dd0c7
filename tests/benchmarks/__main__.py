"""python -m tests.benchmarks [TOPIC...] prints the figures of docs/speed.md."""

import importlib
import os
import sys
from pathlib import Path

# One thread each, for us and for the peers. It must be set before numpy is imported.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

every = sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)
for topic in sys.argv[1:] or every:
    module = importlib.import_module(f"tests.benchmarks.bench_{topic}")
    print(f"\n## {topic}\n\n| What | Measured | Goal |\n|---|---|---|")
    for figure in module.measure():
        print("| {} | {} | {} |".format(*figure), flush=True)
