import json
from pathlib import Path

import pytest


def test_a_fine_tuned_model_tracks_a_value_that_is_added_afterwards(dst):
    foods = ["thai", "greek", "french", "indian", "mexican"]
    turns = [
        {"speaker": "user", "text": f"I'd like {food} food", "state": {"restaurant-food": food}}
        for food in foods
    ]
    Path("labelled.jsonl").write_text("\n".join(json.dumps({"turns": [turn]}) for turn in turns))
    report = dst("train labelled.jsonl --out mine --steps 2 --json").json
    assert report["before"]["joint_goal_accuracy"] == report["after"]["joint_goal_accuracy"] == 1
    dst("ontology add-value restaurant-food Korean")
    result = dst(
        "track - --model mine --json", stdin='[{"speaker": "user", "text": "I\'d like korean food"}]'
    ).json
    assert result["turns"][0]["state"] == {"restaurant-food": "Korean"}


@pytest.mark.parametrize("file", ["absent.toml", "absent.jsonl", "."])
def test_a_file_that_cannot_be_trained_on(dst, file):
    assert file in dst(f"train {file} --out mine", status=1).err
    assert not Path("mine").exists()
