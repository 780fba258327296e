import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from cli.tracking import show_turns
from ontology_store.runtime import onnxruntime
from tracker import Change, TurnResult
from tracker.context import Context, Evidence
from tracker.results import Refused, Rejected

THAI = {"id": "d1", "turns": [{"speaker": "user", "text": "I want a restaurant with thai food"}]}


def test_a_new_value_is_tracked_with_its_evidence(dst):
    dst("ontology add-value restaurant-food korean")
    log = [{"role": "user", "content": "\ud83d I want a restaurant with korean food"}]
    result = dst("track - --json", stdin=json.dumps(log)).json
    assert (result["id"], result["ontology_revision"]) == (None, 2)
    (turn,) = result["turns"]
    assert turn["state"] == {"restaurant-food": "korean"}
    assert turn["changes"][0]["listed"] is True
    assert turn["changes"][0]["evidence"] == {"turn": 0, "start": 27, "end": 33, "text": "korean"}


def test_the_table_marks_the_evidence_and_ends_with_the_state(dst):
    result = dst("track -", stdin=json.dumps(THAI))
    assert "starter" in result.err
    assert re.search(r"^1 +restaurant-food +set +thai +[01]\.\d\d .*with \[thai\] food$", result.out, re.M)
    assert result.out.splitlines()[-1].split() == ["restaurant-food", "thai"]
    assert "domain" not in result.out
    assert re.search(r"^1 +domain +restaurant$", dst("track - --explain", stdin=json.dumps(THAI)).out, re.M)


def test_the_table_shows_each_kind_of_row_as_plain_text(capsys):
    messages = ["Is 7 [b]good[/b]?", "not thai,\x1b 99 of us"]
    change = Change("a-time", "set", "19:00", "18:00", 0.9, None, Evidence(0, 3, 4, "7"), "after")
    rejected = Rejected("a-people", "99", "out_of_range", (), Evidence(1, 11, 13, "99"))
    refused = Refused("a-food", "thai", Evidence(1, 4, 8, "thai"))
    turn = TurnResult({}, (change,), {}, (rejected,), (refused,), None, None, (), (), Context())
    show_turns([(1, turn)], messages, explain=False)
    assert [re.split("  +", line) for line in capsys.readouterr().out.splitlines()[1:]] == [
        ["2", "a-time", "set", "19:00 (after; was 18:00)", "0.90", "turn 1: Is [7] [b]good[/b]?"],
        ["2", "a-people", "rejected", "99 (out_of_range)", "not thai,\\x1b [99] of us"],
        ["2", "a-food", "refused", "thai", "not [thai],\\x1b 99 of us"],
    ]


def test_bad_entries_are_reported_and_the_rest_tracked(dst):
    unknown = {"values": {"restaurant-fod": ["x"]}, "turns": []}
    long = [{"role": "user", "content": "a" * 10_001}]
    lines = [json.dumps(THAI), "{", json.dumps(unknown), "", json.dumps(long), '"é"', json.dumps(THAI)]
    Path("d.jsonl").write_text("\n".join(lines), "cp1252")
    result = dst("track d.jsonl --json", 1)
    assert [(line["entry"], line["id"]) for line in result.lines] == [(1, "d1"), (6, "d1")]
    assert "d.jsonl, line 2: Column 2" in result.err
    assert re.search("d.jsonl, line 3: .*Did you mean restaurant-food", result.err)
    assert re.search("d.jsonl, line 5: Turn 1: .*Shorten it", result.err)
    assert "d.jsonl, line 6: It is not UTF-8" in result.err
    assert "Tracked 2 of 6" in result.err
    assert not dst("eval d.jsonl", 1).out


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize("target", ["d.json", "."])
def test_another_encoding_is_read_once_it_is_named(dst, encoding, target):
    Path("d.json").write_text(json.dumps(THAI | {"id": "café"}, ensure_ascii=False), encoding)
    assert "not UTF-8" in dst(f"track {target}", 1).err
    assert dst(f"track {target} --json --encoding {encoding}").json["id"] == "café"


@pytest.mark.parametrize(
    ("line", "stdin", "message"),
    [
        ("track missing.json --model none", "", "Cannot read missing.json"),
        (
            "track - --model none",
            '[{"speaker": "user"}]',
            'Standard input: Turn 1: The key "text" is missing',
        ),
        ("track - --model none", json.dumps(THAI), "No model in none"),
        ("track - --db other.db", json.dumps(THAI), "No store at other.db"),
        ("track - --min-confidence 80", json.dumps(THAI), "from 0 to 1"),
    ],
)
def test_errors(dst, line, stdin, message):
    result = dst(line, 1, stdin)
    assert message in result.err
    assert not result.out


def test_a_real_process_tracks_without_torch_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.delenv("DST_DB", raising=False)
    command = [sys.executable, "-X", "importtime", "-m", "cli.main", "track", "-", "--json"]
    done = subprocess.run(
        command, input=json.dumps(THAI), cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert json.loads(done.stdout)["turns"][0]["state"] == {"restaurant-food": "thai"}
    assert not re.search(r"\| +torch$", done.stderr, re.M)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif("CUDAExecutionProvider" in onnxruntime.get_available_providers(), reason="has a GPU")
@pytest.mark.parametrize("command", ["track -", "eval -", "chat", "serve", "reindex", "ontology import -"])
def test_asking_for_a_gpu_that_is_not_there(dst, tmp_path, command):
    assert "finds no GPU" in dst(f"{command} --device cuda", status=1).err
    assert not list(tmp_path.iterdir())
