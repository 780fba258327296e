import json
import shutil

import pytest

from ontology_store.errors import DstError, InvalidInputError, ModelError
from tracker.models.loading import load_model

ASK = [{"act": "request", "slot": "cafe-size"}]
SUGGEST = [{"act": "suggest", "slot": "cafe-drink", "value": "cocoa"}]


def test_a_dialogue_goes_on_from_a_context_in_json(tracker):
    turn = tracker.update(user="I want apple juice please")
    assert turn.changes[0].evidence.text == "apple juice"
    assert turn.intent.name == "cafe-order"
    turn = tracker.update(
        json.loads(json.dumps(turn.context, sort_keys=True)), acts=ASK, user="i do not mind"
    )
    assert turn.state == {"cafe-drink": "apple juice", "cafe-size": "dontcare"}


@pytest.mark.parametrize(("reply", "drink"), [("yes", "cocoa"), ("no", "tea")])
def test_an_act_of_any_name_gives_a_candidate(tracker, reply, drink):
    context = tracker.update(user="i want tea please").context
    turn = tracker.update(context, acts=SUGGEST, user=reply)
    assert turn.state == {"cafe-drink": drink}
    assert ("negate" in turn.acts) == (reply == "no")


@pytest.mark.parametrize(
    ("act", "problem"),
    [
        ({"act": "requst", "slot": "cafe-size"}, "Choose from: request"),
        ({"act": "confirmed", "slot": "cafe-size", "value": "small"}, "Choose from: request"),
        ({"act": "suggest", "slot": "cafe-drnk"}, "cafe-drink"),
        ({"act": "suggest", "slot": "cafe-drnk", "value": "tea"}, "cafe-drink"),
        ({"act": "suggest", "value": "tea"}, '"slot" is missing'),
    ],
)
def test_a_slip_in_an_act_is_an_error(tracker, act, problem):
    with pytest.raises(DstError, match=problem):
        tracker.update(acts=[act], user="yes")


def test_a_value_or_synonym_added_after_training_counts_at_once(tracker, menu):
    assert tracker.update(acts=ASK, user="make it huge").state.get("cafe-size") != "large"
    menu.add_synonym("cafe-size", "large", "huge")
    menu.add_value("cafe-drink", "Kvass")
    turn = tracker.update(acts=ASK, user="make it huge")
    turn = tracker.update(turn.context, user="i want kvass please")
    assert turn.state == {"cafe-size": "large", "cafe-drink": "Kvass"}


def test_a_held_value_follows_a_rename_and_a_removed_slot_is_forgotten(tracker, menu):
    turn = tracker.update(user="i want tea please")
    turn = tracker.update(turn.context, acts=ASK, user="make it small")
    menu.rename_value("cafe-drink", "tea", "green tea")
    menu.remove_slot("cafe-size")
    assert tracker.update(turn.context, user="thanks").state == {"cafe-drink": "green tea"}


def test_the_bots_writes_last(tracker):
    context = tracker.update(user="i want tea please").context
    written = {"cafe-drink": "milk", "cafe-cups": "2"}
    for write, state in [
        ({"set": written}, written),
        ({"clear": ["cafe-drink"]}, {}),
        ({"reset": ["cafe"]}, {}),
    ]:
        turn = tracker.update(context, user="thanks", **write)
        assert turn.state == tracker.update(turn.context, user="thanks").state == state


def test_what_is_emptied_loses_its_candidates(tracker):
    context = tracker.update(acts=SUGGEST, user="no").context
    assert "cocoa" in json.dumps(tracker.update(context, user="thanks").context["memory"])
    assert "cocoa" not in json.dumps(
        tracker.update(context, clear=["cafe-drink"], user="thanks").context["memory"]
    )
    afresh = tracker.update(user="thanks").context["memory"]
    assert tracker.update(context, reset=["cafe"], user="thanks").context["memory"] == afresh


def test_no_result_depends_on_the_batch(tracker, cafe):
    dialogues = [*cafe.dialogues[:12], [{"speaker": "user", "text": text} for text in ("", "tea " * 200)]]
    for dialogue, together in zip(dialogues, tracker.track(dialogues), strict=True):
        (alone,) = tracker.track([dialogue])
        assert alone.turns == together.turns
        assert alone.turns[-1].context == together.turns[-1].context


def test_another_models_memory_is_refused(tracker):
    context = {**tracker.update(user="thanks").context, "memory": {"cafe\n": [0.5]}}
    with pytest.raises(InvalidInputError, match="another model"):
        tracker.update(context, user="thanks")


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("weights.safetensors", lambda data: data[:-9]),
        ("vocabulary.json", lambda data: data[:-9]),
        ("vocabulary.json", lambda data: data.replace(b'"tea",', b"")),
        ("model.json", lambda data: data.replace(b'"size": 24', b'"size": -1')),
    ],
)
def test_a_damaged_folder_is_refused(trained, tmp_path, name, damage):
    copy = shutil.copytree(trained, tmp_path / "copy")
    (copy / name).write_bytes(damage((copy / name).read_bytes()))
    with pytest.raises(ModelError, match="damaged"):
        load_model(copy)
