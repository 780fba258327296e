import json

from tracker.corpora import read_corpus
from tracker.dialogue import Act


def test_woz(tmp_path):
    def turn(system, asked, user, labels, beliefs):
        return {
            "system_transcript": system,
            "system_acts": asked,
            "transcript": user,
            "turn_label": labels,
            "belief_state": [{"slots": [pair]} for pair in beliefs],
        }

    turns = [
        turn("", [], "In the center ", [["area", "center"]], [["area", "center"]]),
        turn(
            "Thai? What price?",
            [["food", "thai"], "price range"],
            "Any. Phone and food?",
            [["request", "phone"], ["request", "food"]],
            [["slot", "phone"], ["price range", "dontcare"]],
        ),
    ]
    (tmp_path / "ontology_dstc2_en.json").write_text(json.dumps({"informable": {"food": ["thai"]}}))
    (tmp_path / "woz_validate_en.json").write_text(json.dumps([{"dialogue_idx": 4, "dialogue": turns}]))
    corpus = read_corpus("woz", tmp_path, "dev")
    first, system, second = corpus.dialogues[0].turns
    assert corpus.ontology.slots["restaurant-food"].values[0].value == "thai"
    assert (first.text, first.state, first.acts) == ("In the center", {"restaurant-area": "centre"}, None)
    assert system.acts == (Act("request", "restaurant-price_range"),)
    assert second.state == {"restaurant-price_range": "dontcare"}
    assert second.acts == (Act("request"), Act("request", "restaurant-food"))
