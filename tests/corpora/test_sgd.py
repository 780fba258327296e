import json

import pytest

from tracker.corpora import read_corpus
from tracker.dialogue import Act

SLOTS = {
    "port": None,
    "day": None,
    "hour": None,
    "fare": None,
    "phone": None,
    "beds": ["1", "2"],
    "cars": ["1", "2"],
    "deck": ["Upper", "Lower"],
    "pets": ["True", "False"],
}


def service(name):
    slots = [
        {"name": slot, "description": "", "is_categorical": bool(values), "possible_values": values or []}
        for slot, values in SLOTS.items()
    ]
    optional = {slot: "" for slot in SLOTS if slot not in ("port", "phone")}
    intent = {"name": "Sail", "description": "", "required_slots": ["port"], "optional_slots": optional}
    return {"service_name": name, "description": "Ferries", "slots": slots, "intents": [intent]}


def turn(text, *acts, state=None, name="Ferry_1"):
    """An act is written "ACT slot=words>canonical". A turn with a state is the user's."""
    frame = {"service": name, "actions": [], "slots": []}
    for act in acts:
        verb, _, rest = act.partition(" ")
        slot, _, value = rest.partition("=")
        words, _, canonical = value.partition(">")
        said = {"values": [words] if words else [], "canonical_values": [canonical or words] if words else []}
        frame["actions"].append({"act": verb, "slot": slot, **said})
        if words and not SLOTS[slot]:
            start = text.index(words)
            frame["slots"].append({"slot": slot, "start": start, "exclusive_end": start + len(words)})
    if state is not None:
        frame["state"] = {"active_intent": "Sail", "slot_values": state}
    return {"speaker": "SYSTEM" if state is None else "USER", "utterance": text, "frames": [frame]}


@pytest.fixture
def read(tmp_path):
    def read(*turns):
        (tmp_path / "dev").mkdir()
        (tmp_path / "dev/schema.json").write_text(json.dumps([service("Ferry_1"), service("Ferry_2")]))
        dialogue = {"dialogue_id": "d", "services": ["Ferry_1"], "turns": turns}
        (tmp_path / "dev/dialogues_001.json").write_text(json.dumps([dialogue]))
        corpus = read_corpus("sgd", tmp_path, "dev")
        return corpus.ontology.slots, corpus.dialogues[0].turns

    return read


def marked(message):
    return [
        (m.slot.partition("-")[2], message.text[m.start : m.end], m.value, m.role) for m in message.mentions
    ]


def test_types_and_labels_come_from_the_schema_and_the_data(read):
    acts = ("port=Oban", "day=today>2019-03-01", "hour=noon>12:00", "fare=ten bucks>10", "pets=True")
    state = {"port": ["Oban"], "day": ["today"], "hour": ["noon"], "fare": ["ten bucks"], "pets": ["True"]}
    slots, turns = read(
        turn("Oban today at noon for ten bucks, with a dog", *(f"INFORM {act}" for act in acts), state=state),
        turn("Oban, or OBAN", "OFFER port=Oban", "OFFER port=OBAN"),
    )
    assert {slot.name: slot.type for slot in slots.values() if slot.domain == "Ferry_1"} == {
        "port": "entity", "day": "date", "hour": "time", "fare": "number",
        "beds": "number", "cars": "number", "deck": "categorical", "pets": "boolean",
    }  # fmt: skip
    assert [value.value for value in slots["Ferry_1-port"].values] == ["Oban"]
    assert list(turns[0].state.values()) == ["Oban", "today", "noon", "10", "true"]


def test_unmarked_values_are_found_in_the_text(read):
    acts = ("INFORM beds=2", "INFORM cars=2", "INFORM deck=Upper", "INFORM hour=2 pm>14:00")
    state = {"beds": ["2"], "cars": ["2"], "deck": ["Upper"], "hour": ["2 pm"]}
    _, [user] = read(turn("At 2 pm, 2 cars and two beds on the upper deck", *acts, state=state))
    assert marked(user) == [
        ("hour", "2 pm", "2 pm", "stored"),
        ("cars", "2", "2", "stored"),
        ("beds", "two", "2", "stored"),
        ("deck", "upper", "Upper", "stored"),
    ]


def test_system_roles_and_requests(read):
    acts = ("INFORM port=Oban", "REQUEST deck=Lower", "REQUEST phone", "OFFER beds=1")
    _, [system] = read(turn("That one is from Oban, with 1 bed. Lower deck?", *acts))
    assert marked(system) == [
        ("port", "Oban", "Oban", "ignored"),
        ("beds", "1", "1", "offered"),
        ("deck", "Lower", "Lower", "offered"),
    ]
    assert system.acts == (Act("request", "Ferry_1-deck"),)


def test_the_state_keeps_its_wording_and_the_other_services(read):
    _, turns = read(
        turn("at noon", "INFORM hour=noon>12:00", state={"hour": ["noon"]}),
        turn("12 pm from Oban Pier?", "CONFIRM hour=12 pm>12:00", "CONFIRM port=Oban Pier"),
        turn("yes", "AFFIRM", state={"hour": ["12 pm", "noon"], "port": ["Oban", "Oban Pier"]}),
        turn("then Mull", "INFORM port=Mull", state={"port": ["Mull"]}, name="Ferry_2"),
    )
    assert turns[3].state == {"Ferry_1-hour": "noon", "Ferry_1-port": "Oban Pier", "Ferry_2-port": "Mull"}
    assert [turn.intent for turn in turns] == ["Ferry_1-Sail", None, None, "Ferry_2-Sail"]


@pytest.mark.parametrize(
    ("acts", "state", "expected"),
    [
        (("AFFIRM", "THANK_YOU"), {"beds": ["1"]}, [Act("affirm"), Act("thank")]),
        (("AFFIRM", "INFORM cars=2"), {"beds": ["1"], "cars": ["2"]}, [Act("affirm"), Act("inform")]),
        (("AFFIRM", "INFORM beds=2"), {"beds": ["2"]}, [Act("inform")]),
        (("AFFIRM", "NEGATE_INTENT", "GOODBYE"), {}, [Act("negate"), Act("bye")]),
        (("REQUEST fare", "REQUEST phone"), {}, [Act("request", "Ferry_1-fare"), Act("request")]),
    ],
)
def test_user_acts(read, acts, state, expected):
    _, turns = read(turn("1 bed?", "CONFIRM beds=1"), turn("well", *acts, state=state))
    assert list(turns[1].acts) == expected
