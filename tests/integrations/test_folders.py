"""A folder of logs, in one process and on Ray."""

import json
import os
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from benchmarks.serving import wait_for
from ontology_store.errors import InvalidInputError
from tracker.dialogue_files import CHUNK
from tracker.integrations.logs import log_files

FOODS = ["thai", "korean", "greek"]
COUNT = 2 * CHUNK + 3


def wanting(food, **keys):
    turn = {"speaker": "user", "text": f"I want a restaurant with {food} food"}
    return json.dumps({**keys, "turns": [turn]})


@pytest.fixture
def logs(tmp_path):
    """Three chunks, with a fault of each kind. The last file is a pipe, at which a job waits."""
    (folder := tmp_path / "logs" / "march").mkdir(parents=True)
    lines = [wanting(FOODS[number % 3], id=str(number)) for number in range(COUNT)]
    lines[1:3] = ["{", wanting("thai", domains=["resturant"])]
    (folder / "a.jsonl").write_text("\n".join(lines))
    (folder / "b.json").write_bytes(b"\xff")
    os.mkfifo(pipe := tmp_path / "logs" / "z.json")
    return pipe


@pytest.fixture
def edit_midway(store, logs):
    def opened():
        with suppress(OSError):
            return os.open(logs, os.O_WRONLY | os.O_NONBLOCK)

    def edit():
        with os.fdopen(wait_for(opened), "w") as pipe:
            store.rename_value("restaurant-food", "korean", "Korean barbecue")
            pipe.write(wanting("korean"))

    return edit


@pytest.fixture
def ray_folder():
    # Ray keeps sockets here, whose paths must be shorter than pytest's.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield folder


@pytest.fixture
def cluster(tmp_path, ray_folder):
    (tmp_path / "node" / "tmp").mkdir(parents=True)
    command = [sys.executable, Path(__file__).with_name("two_nodes.py"), tmp_path / "node"]
    environment = os.environ | {"RAY_TMPDIR": ray_folder}
    with subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        address, settings = json.loads(process.stdout.readline())
        yield address, settings | {"RAY_TMPDIR": ray_folder}


def test_logs_are_found_at_any_depth_and_in_order(tmp_path):
    wanted = ["a/z.JSON", "b.jsonl", "c/d/e.ndjson"]
    for name in [*wanted[::-1], "notes.txt", ".git/x.json", "dst.db.index/x/manifest.json"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "c" / "loop").symlink_to(tmp_path)
    assert log_files(tmp_path) == [tmp_path / name for name in wanted]


def test_a_folder_without_logs_is_an_error(tmp_path):
    with pytest.raises(InvalidInputError, match="holds no logs"):
        log_files(tmp_path)


def test_a_folder_is_tracked_from_one_revision_and_its_faults_are_named(track, edit_midway):
    status, results, notices = track("logs", meanwhile=edit_midway)
    assert status == 1
    good = [0, *range(3, COUNT)]
    assert [r["source"] for r in results] == [
        *(f"logs/march/a.jsonl, line {number + 1}" for number in good),
        "logs/z.json",
    ]
    foods = [result["turns"][0]["state"]["restaurant-food"] for result in results]
    assert foods == [*(FOODS[number % 3] for number in good), "korean"]
    assert {result["ontology_revision"] for result in results} == {2}
    assert notices[0].startswith("logs/march/a.jsonl, line 2: Column 2")
    assert notices[1].startswith("logs/march/a.jsonl, line 3: ")
    assert "Did you mean restaurant?" in notices[1]
    assert notices[2].startswith("logs/march/b.json is not UTF-8 text")
    assert notices[3].startswith(f"Tracked {COUNT - 1} of {COUNT + 2}.")


def test_two_nodes_give_what_one_process_does(track, store, edit_midway, cluster, tmp_path):
    address, settings = cluster
    scratch = tmp_path / "node" / "tmp"
    status, results, notices = track("logs", "--ray", address, meanwhile=edit_midway, **settings)
    store.revert(2)
    expected_status, expected, expected_notices = track("logs", meanwhile=edit_midway)
    assert (status, notices) == (expected_status, expected_notices)
    assert len(results) == COUNT - 1
    assert results == [result | {"ontology_revision": 2} for result in expected]
    assert not list(scratch.glob("dst-*"))


def test_a_cluster_of_its_own_tracks_with_the_starter(track, tmp_path, ray_folder):
    (tmp_path / "one.json").write_text(wanting("thai"))
    status, results, _ = on_ray = track("one.json", "--ray", "local", RAY_TMPDIR=ray_folder)
    assert (status, results[0]["turns"][0]["state"]) == (0, {"restaurant-food": "thai"})
    assert on_ray == track("one.json")


def test_an_address_where_nothing_listens_is_reported(track, tmp_path):
    (tmp_path / "one.json").write_text(wanting("thai"))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        status, results, notices = track("one.json", "--ray", address)
    assert (status, results) == (1, [])
    assert notices[-1].startswith(f'Cannot join the Ray cluster "{address}"')
