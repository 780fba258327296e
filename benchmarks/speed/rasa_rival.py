"""Time Rasa's default NLU pipeline. Run it with Rasa 3.6's own Python, which cannot import dst.

python -I benchmarks/speed/rasa_rival.py TASK.json MODELS

TASK.json has `examples` (`text`, `intent`, `entities`), `lookups` (lists by entity) and `turns` (texts).
It prints a JSON list of the seconds that each turn took. Trained models are kept in the folder MODELS.
"""

import argparse
import asyncio
import hashlib
import json
import os
import sys
import time
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

# The default, less ResponseSelector, which is for bots with FAQ answers and could only add time.
_PIPELINE = [
    {"name": "WhitespaceTokenizer"},
    {"name": "RegexFeaturizer"},
    {"name": "LexicalSyntacticFeaturizer"},
    {"name": "CountVectorsFeaturizer"},
    {"name": "CountVectorsFeaturizer", "analyzer": "char_wb", "min_ngram": 1, "max_ngram": 4},
    # The time of a turn does not depend on the epochs.
    {"name": "DIETClassifier", "epochs": 2, "constrain_similarities": True, "random_seed": 0},
    {"name": "EntitySynonymMapper"},
    {"name": "FallbackClassifier", "threshold": 0.3, "ambiguity_threshold": 0.1},
]
_ENVIRONMENT = {"RASA_TELEMETRY_ENABLED": "false", "RASA_MAX_CACHE_SIZE": "0", "TF_CPP_MIN_LOG_LEVEL": "2"}
# The first turns trace TensorFlow's graph and compile the lookups.
_WARM_UP = 10


def _trained(task: dict[str, Any], models: Path) -> Path:
    from rasa import __version__
    from rasa.model_training import train_nlu

    lookups = [{"name": name, "elements": elements} for name, elements in task["lookups"].items()]
    data = json.dumps({"rasa_nlu_data": {"common_examples": task["examples"], "lookup_tables": lookups}})
    config = json.dumps(
        {"recipe": "default.v1", "assistant_id": "rival", "language": "en", "pipeline": _PIPELINE}
    )
    name = hashlib.sha256((__version__ + config + data).encode()).hexdigest()[:16]
    if not (model := models / f"{name}.tar.gz").exists():
        with TemporaryDirectory() as scratch:
            (config_file := Path(scratch, "config.yml")).write_text(config)
            (data_file := Path(scratch, "nlu.json")).write_text(data)
            train_nlu(str(config_file), str(data_file), str(models), fixed_model_name=name)
    return model


async def _time_turns(model: Path, turns: Sequence[str]) -> list[float]:
    from rasa.core.agent import Agent

    agent, seconds = Agent.load(model), []
    for text in [*turns[:_WARM_UP], *turns]:
        start = time.perf_counter()
        await agent.parse_message(text)
        seconds.append(time.perf_counter() - start)
    return seconds[-len(turns) :]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", type=Path)
    parser.add_argument("models", type=Path)
    arguments = parser.parse_args()
    os.environ.update(_ENVIRONMENT)
    task = json.loads(arguments.task.read_bytes())
    with redirect_stdout(sys.stderr):
        from rasa.utils.common import configure_logging_and_warnings
        from rasa.utils.log_utils import configure_structlog

        # As Rasa's own command does. Without it, every turn would pay for a line of debugging.
        configure_logging_and_warnings()
        configure_structlog()
        seconds = asyncio.run(_time_turns(_trained(task, arguments.models), task["turns"]))
    print(json.dumps(seconds))


if __name__ == "__main__":
    main()
