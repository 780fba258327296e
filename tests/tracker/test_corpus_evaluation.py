import json

import pytest

from ontology_store.errors import InvalidInputError
from tracker.evaluation import FrameScore, evaluate_corpus
from tracker.evaluation.corpus import needs_system_acts, sample
from tracker.models.description import SHIPPED, Description

THAI = "I want a restaurant with thai food"


def service(name):
    slots = [
        {"name": "food", "description": "cuisine", "is_categorical": True, "possible_values": ["Thai"]},
        {"name": "city", "description": "city to eat in", "is_categorical": False, "possible_values": []},
    ]
    intent = {"name": "Find", "description": "", "required_slots": ["food", "city"], "optional_slots": {}}
    return {"service_name": name, "description": "Find a restaurant", "slots": slots, "intents": [intent]}


def dialogue(name, text, state):
    ask = {"act": "REQUEST", "slot": "food", "values": [], "canonical_values": []}
    frame = {"service": name, "slots": [], "actions": []}
    label = {"active_intent": "Find", "slot_values": state}
    turns = [
        {"speaker": "SYSTEM", "utterance": "What food?", "frames": [frame | {"actions": [ask]}]},
        {"speaker": "USER", "utterance": text, "frames": [frame | {"state": label}]},
    ]
    return {"dialogue_id": text, "services": [name], "turns": turns}


@pytest.fixture
def sgd(tmp_path):
    dialogues = [
        dialogue("Old_1", THAI, {"food": ["Thai"]}),
        # "boston" is 6 of the 9 characters of "boston ma": 2 * 6 / 15.
        dialogue("New_1", f"{THAI} in Boston", {"food": ["Thai"], "city": ["Boston MA", "Beantown"]}),
    ]
    files = {
        "train/schema.json": [service("Old_1")],
        "dev/schema.json": [service("Old_1"), service("New_1")],
        "dev/dialogues_001.json": dialogues,
    }
    for name, tree in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(json.dumps(tree))
    return tmp_path


def test_sgd_is_scored_by_frames_from_text_alone(sgd):
    report = evaluate_corpus("sgd", sgd)
    assert report.joint_goal_accuracy == pytest.approx(0.9)
    assert (report.by_services["seen"], report.by_services["unseen"]) == (
        FrameScore(1, 1),
        FrameScore(1, 0.8),
    )
    assert report.to_dict()["by_services"]["all"] == {"frames": 2, "joint_goal_accuracy": pytest.approx(0.9)}
    assert (report.system_acts, report.domains_given) == (False, True)


def test_a_sample_with_system_acts(sgd):
    report = evaluate_corpus("sgd", sgd, system_acts=True, limit=1)
    assert (report.dialogues, report.system_acts) == (1, True)
    assert FrameScore(0, None) in report.by_services.values()


def test_seen_services_need_the_training_schema(sgd):
    (sgd / "train/schema.json").unlink()
    with pytest.raises(InvalidInputError, match=r"schema\.json\)\. Expected train/"):
        evaluate_corpus("sgd", sgd)


def test_only_the_joint_model_needs_system_acts(tmp_path):
    assert not needs_system_acts(None)
    assert not needs_system_acts(SHIPPED)
    for architecture, needs in (("joint", True), ("sumbt", False)):
        Description(architecture=architecture).write(tmp_path)
        assert needs_system_acts(tmp_path) == needs


def test_a_smaller_sample_is_part_of_a_larger():
    assert sample(range(50), 5) == sample(range(50), 20)[:5] != [0, 1, 2, 3, 4]
    assert sample(range(50), None) == range(50)
