"""Commands, each from a cold process."""

import json
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from ontology_store import OntologyStore

Cost = dict[str, float]

_COLD_RUNS = 5
_NEW_NAME = "Upper Quillhaven"
_DIALOGUE = [
    {"speaker": "user", "text": "I need a train from Shanghai to Instanbul"},
    {"speaker": "system", "text": "On what day?"},
    {"speaker": "user", "text": "Friday, leaving after ten"},
]
# A small process comes between, because a child's peak memory starts from its parent's.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run([sys.executable, "-m", "cli.main", *sys.argv[1:]], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)
"""


def run(store: Path | None, *arguments: str, quiet: bool = True) -> Cost:
    """With no store, the command uses the starter, unless the current folder has a `dst.db`."""
    command = [sys.executable, "-c", _LAUNCHER, *arguments, *(("--db", str(store)) if store else ())]
    errors = subprocess.PIPE if quiet else None
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=errors, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"dst {' '.join(arguments)} failed. {done.stderr or ''}")
    figures = (round(float(figure), 2) for figure in done.stdout.split())
    return dict(zip(("seconds", "cpu_seconds", "peak_mb"), figures, strict=True))


def cold_start(store: Path | None) -> Cost:
    with TemporaryDirectory() as folder:
        (dialogue := Path(folder, "dialogue.json")).write_text(json.dumps(_DIALOGUE))
        runs = [run(store, "track", str(dialogue)) for _ in range(_COLD_RUNS)]
    return {name: median(cost[name] for cost in runs) for name in runs[0]}


def ontology_commands(store: Path, slot: str) -> dict[str, Cost]:
    """The store ends with the content that it had."""
    with OntologyStore(store) as opened:
        revision = opened.snapshot().revision
    with TemporaryDirectory() as folder:
        exported = Path(folder, "ontology.json")
        lines = {
            "list": ("list",),
            "list SLOT --limit 20": ("list", slot, "--limit", "20"),
            "list SLOT": ("list", slot),
            "search": ("search", "Instanbul"),
            "history": ("history",),
            "export JSON": ("export", str(exported)),
            "export YAML": ("export", str(exported.with_suffix(".yaml"))),
            "import, nothing new": ("import", str(exported)),
            "add-value": ("add-value", slot, _NEW_NAME),
            "add-synonym": ("add-synonym", slot, _NEW_NAME, "Quillhaven"),
            "rename-value": ("rename-value", slot, _NEW_NAME, _NEW_NAME.upper()),
            "remove-value": ("remove-value", slot, "Shanghai"),
            "revert": ("revert", str(revision)),
        }
        costs = {name: run(store, "ontology", *line) for name, line in lines.items()}
    return costs | {name: run(store, "reindex") for name in ("reindex after edits", "reindex, nothing new")}
