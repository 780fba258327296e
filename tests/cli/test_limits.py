"""Each stated limit, from both sides, in a process whose memory and processor time are capped."""

import json
import os
import subprocess
import sys

import pytest

from ontology_store.files.disk import MAX_FILE_BYTES
from ontology_store.validation import MAX_VALUE
from tracker.dialogue import MAX_TEXT
from tracker.directives import MAX_OWN_VALUES
from tracker.json_entries import MAX_ENTRIES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")

CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (90, 90))
from cli.main import main
main()
"""


def saying(text, **keys):
    return json.dumps({**keys, "turns": [{"speaker": "user", "text": text}]})


def with_values(count, length=20):
    values = [f"Bistro {number}".ljust(length, "x") for number in range(count - 1)]
    return saying("a table at Le Gavroche", values={"restaurant-name": [*values, "LE GAVROCHE"]})


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    """By the name of each file, its one turn or else its error."""
    folder = tmp_path_factory.mktemp("limits")
    files = {
        "digits": saying("my phone number is " + "9 " * (MAX_TEXT // 2 - 10), domains=["taxi"]),
        "signs": saying("a thai restaurant".ljust(MAX_TEXT - 15, "!") + " for six people"),
        "nested": saying("a thai restaurant")[:-1] + ', "own": ' + "[" * 500 + "]" * 500 + "}",
        "values": with_values(MAX_OWN_VALUES),
        "long_value": with_values(2, MAX_VALUE),
        "too_long": saying("a" * (MAX_TEXT + 1)),
        "too_nested": "[" * 1_000_000,
        "too_many_values": with_values(MAX_OWN_VALUES + 1),
        "too_long_value": with_values(2, MAX_VALUE + 1),
        "too_many_entries": json.dumps([None] * (MAX_ENTRIES + 1)),
        "too_large": "",
    }
    for name, content in files.items():
        (folder / f"{name}.json").write_text(content)
    os.truncate(folder / "too_large.json", MAX_FILE_BYTES + 1)
    # Each thread reserves address space, so the cap would otherwise depend on the count of cores.
    environment = {name: text for name, text in os.environ.items() if name != "DST_DB"}
    environment |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "RAYON_NUM_THREADS": "1"}
    command = [sys.executable, "-c", CAPPED, "track", ".", "--json"]
    done = subprocess.run(
        command, cwd=folder, env=environment | {"MALLOC_ARENA_MAX": "2"}, capture_output=True, text=True
    )
    assert done.returncode == 1, done.stderr
    results = map(json.loads, done.stdout.splitlines())
    errors = {line.partition(".json")[0]: line for line in done.stderr.splitlines()}
    return errors | {result["source"].removesuffix(".json"): result["turns"][0] for result in results}


@pytest.mark.parametrize(
    ("name", "state"),
    [
        ("signs", {"restaurant-food": "thai", "restaurant-people": "6"}),
        ("nested", {"restaurant-food": "thai"}),
        ("values", {"restaurant-name": "LE GAVROCHE"}),
        ("long_value", {"restaurant-name": "LE GAVROCHE"}),
    ],
)
def test_what_is_at_a_limit_is_tracked(outcomes, name, state):
    assert outcomes[name]["state"] == state


def test_a_turn_of_digits_is_no_phone_number(outcomes):
    turn = outcomes["digits"]
    assert (turn["state"], [item["reason"] for item in turn["rejected"]]) == ({}, ["out_of_range"])


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("too_long", "Shorten it to 10,000"),
        ("too_nested", "It is nested"),
        ("too_many_values", "may have 10,000 `values`"),
        ("too_long_value", "over 200 characters"),
        ("too_many_entries", "over 1,000,000 entries"),
        ("too_large", "larger than 256 MB"),
    ],
)
def test_what_is_past_a_limit_is_refused(outcomes, name, message):
    assert message in outcomes[name]
