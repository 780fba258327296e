import json
from pathlib import Path
from xml.etree import ElementTree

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


def test_sumbt_trains_from_a_file_and_draws_its_attention(dst):
    turn = {"speaker": "user", "text": "<b>thai</b> food", "state": {"restaurant-food": "thai"}}
    Path("labelled.json").write_text(json.dumps([{"turns": [turn]}] * 5))
    line = "train labelled.json --architecture sumbt --out mine --steps 1 --set model.hidden=8 --json"
    assert dst(line).json["architecture"] == "sumbt"
    assert json.loads(Path("mine/model.json").read_bytes())["options"]["hidden"] == 8
    figure = "attention labelled.json --model mine --slot restaurant-food --out figure.svg"
    assert "< b > thai < / b > food" in dst(figure).out
    words = [node.text for node in ElementTree.parse("figure.svg").iter("{http://www.w3.org/2000/svg}text")]
    assert {"<", "thai"} <= set(words)
    assert "not there yet" in dst(figure, status=1).err
    assert "holds a sumbt model" in dst("train labelled.json --from mine --architecture joint --out b", 1).err


def test_the_default_model_attends_to_the_words_of_a_value(dst):
    out = dst("attention -", stdin='[{"speaker": "user", "text": "I would like thai food"}]').out
    assert "restaurant-food = thai  (thai " in out


@pytest.mark.parametrize(
    ("given", "cause"), [("sede=1", "seed"), ("seed", "NAME=VALUE"), ("rate=-1", "rate")]
)
def test_a_bad_setting_is_named(dst, given, cause):
    Path("recipe.toml").write_text('[[corpora]]\nformat = "woz"\nfolder = "woz"')
    assert cause in dst(f"train recipe.toml --out mine --set {given}", status=1).err
