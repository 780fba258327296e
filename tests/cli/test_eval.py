import json
import re
from pathlib import Path

import pytest

THAI = "I want a restaurant with thai food"


def labelled(*states):
    return "\n".join(json.dumps({"turns": [{"speaker": "user", "text": THAI, "state": s}]}) for s in states)


HALF_RIGHT = labelled({"restaurant-food": "Thai"}, {"restaurant-food": "greek"})


def test_the_scores_as_json_and_the_least_accuracy(dst):
    report = dst("eval - --json --min-accuracy 0.5", stdin=HALF_RIGHT).json
    assert report["joint_goal_accuracy"] == report["change_precision"] == report["change_recall"] == 0.5
    assert (report["slot_f1"], report["system_acts"], report["domains_given"]) == (0.5, False, False)
    assert 0 <= report["ece"] <= 0.5
    assert report["worst"][0]["mistakes"] == [{"slot": "restaurant-food", "expected": "greek", "got": "thai"}]
    failed = dst("eval - --json --min-accuracy 0.51", 1, HALF_RIGHT)
    assert failed.json == report
    assert "under 0.51" in failed.err


def test_the_scores_as_tables(dst):
    out = dst("eval -", stdin=HALF_RIGHT).out
    assert re.search(r"^Joint goal accuracy +0\.500$", out, re.M)
    assert re.search(r"^Slot F1 +0\.500$", out, re.M)
    assert "System acts were not given. Domains were not given." in out
    assert re.search(r"^restaurant-food +2 +2 +0\.500 +0\.500$", out, re.M)
    assert out.endswith(f"1 of 1 turn wrong\n  turn 1: {THAI}\n  restaurant-food: expected greek, got thai\n")


def test_a_label_that_no_tracker_could_give_is_pointed_out(dst):
    assert '"mars" in restaurant-area' in dst("eval -", stdin=labelled({"restaurant-area": "mars"})).err


def test_a_corpus_is_tracked_against_its_own_ontology(dst, tmp_path):
    Path("corpus").mkdir()
    Path("corpus/diner.txt").write_text(
        "domain diner | Find a restaurant\n"
        "slot food | categorical | type of cuisine | thai; greek\n"
        "---\n"
        "U: I want a restaurant with [thai|food] food\n"
    )
    result = dst("eval corpus --format written --json")
    assert result.json["joint_goal_accuracy"] == 1
    assert list(result.json["by_slot"]) == ["diner-food"]
    assert [path.name for path in tmp_path.iterdir()] == ["corpus"]


@pytest.mark.parametrize(
    ("line", "stdin", "message"),
    [
        ("-", labelled(None), 'No user turn has a "state" label'),
        ("-", labelled({}, "thai"), 'line 2: Turn 1: "state": Found "thai"'),
        ("-", labelled({"restaurant-fod": "thai"}), "Did you mean restaurant-food"),
        ("- --min-accuracy 75", HALF_RIGHT, "from 0 to 1"),
        ("- --split test", HALF_RIGHT, "needs --format"),
        ("- --no-system-acts", HALF_RIGHT, "needs --format"),
        (".", "", "needs --format"),
        (". --format wooz", "", "Choose from: written"),
    ],
)
def test_faults_are_found_before_the_model_is_loaded(dst, line, stdin, message):
    Path("no-weights").mkdir()
    Path("no-weights/model.json").write_text("{}")
    assert message in dst(f"eval {line} --model no-weights", 1, stdin).err
