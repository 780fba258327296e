"""The action server, asked as Rasa 3.6 asks it by the bot in `examples/rasa`."""

import json
from contextlib import closing
from pathlib import Path

import pytest
import yaml

from benchmarks.serving import Server
from ontology_store import OntologyStore

DOMAIN = yaml.safe_load((Path(__file__).parents[2] / "examples" / "rasa" / "domain.yml").read_text())
TOKEN = {"Authorization": "Bearer track"}
THAI = "I want a restaurant with thai food"


class Bot:
    """Keeps slots and events, and applies the server's answers to them."""

    def __init__(self, client, names=DOMAIN["slots"], query=""):
        self.client, self.path = client, f"/v1/rasa/webhook{query}"
        self.slots = dict.fromkeys([*names, "requested_slot", "session_started_metadata"])
        self.events = []
        self.add("action", name="action_session_start", policy=None, confidence=1.0)
        self.add("session_started")

    def add(self, event, **keys):
        stamp = 1798888801.25 + len(self.events)
        self.events.append({"event": event, "timestamp": stamp, "metadata": {"assistant_id": "a"}, **keys})

    def ask(self, slot):
        self.slots["requested_slot"] = slot
        self.add("slot", name="requested_slot", value=slot)
        self.add("bot", text=DOMAIN["responses"][f"utter_ask_{slot}"][0]["text"], data={"buttons": None})

    def call(self, action="action_dst", headers=TOKEN):
        tracker = {"sender_id": "ann", "slots": self.slots, "events": self.events, "paused": False}
        body = {"next_action": action, "sender_id": "ann", "tracker": tracker, "version": "3.6.21"}
        return self.client.ask("POST", self.path, body | {"domain": DOMAIN}, headers)

    def hear(self, text, **keys):
        """The events for the bot's own slots."""
        self.add("action", name="action_listen")
        parsed = {"intent": {"name": None, "confidence": 0.0}, "entities": [], "text": text}
        self.add("user", text=text, parse_data=parsed, input_channel="rest", **keys)
        answer = self.call()
        assert (answer.status, answer.json.get("responses")) == (200, []), answer.text
        for event in answer.json["events"]:
            assert event["name"] in self.slots
            self.slots[event["name"]] = event["value"]
            self.add(**event)
        return {e["name"]: e["value"] for e in answer.json["events"] if not e["name"].startswith("dst_")}

    @property
    def state(self):
        held = self.slots["dst_context"]["context"]["state"]
        return {slot: [item["value"] for item in items] for slot, items in held.items()}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rasa")
    with Server(folder, DST_TRACK_TOKEN="track", DST_EDIT_TOKEN="edit") as server:
        yield server, folder / "dst.db"


@pytest.fixture
def client(served):
    with closing(served[0].client()) as opened:
        yield opened


@pytest.fixture
def bot(client):
    return Bot(client)


def test_a_form_is_filled(bot):
    assert bot.hear(THAI) == {"restaurant_food": "thai"}
    assert bot.call().json["events"] == []
    bot.ask("restaurant_people")
    assert bot.hear("50 people") == {}
    assert bot.slots["dst_rejected"] == [
        {"slot": "restaurant_people", "text": "50", "reason": "out_of_range", "candidates": ["50"]}
    ]
    bot.ask("restaurant_people")
    assert repr(bot.hear("four")) == "{'restaurant_people': 4}"
    assert bot.slots["dst_rejected"] is None
    bot.ask("restaurant_time")
    assert bot.hear("7:30 pm") == {"restaurant_time": "19:30"}


def test_edits_apply_from_the_next_message(bot, served):
    with OntologyStore(served[1]) as store:
        store.add_value("restaurant-food", "Korean")
        assert bot.hear("I want a restaurant with korean food") == {"restaurant_food": "Korean"}
        store.rename_value("restaurant-food", "Korean", "Korean barbecue")
    assert bot.hear("thanks") == {"restaurant_food": "Korean barbecue"}


def test_what_the_bot_writes_is_taken_over(client):
    bot = Bot(client, [*DOMAIN["slots"], "restaurant_outdoor", "restaurant_diets", "restaurant_area"])
    bot.hear(THAI)
    bot.slots |= {"restaurant_food": None, "restaurant_people": 2.0, "restaurant_outdoor": True}
    bot.slots |= {"restaurant_diets": ["vegan", "halal"], "restaurant_area": "the moon"}
    assert bot.hear("thanks") == {}
    assert bot.state == {
        "restaurant-people": ["2"],
        "restaurant-outdoor": ["true"],
        "restaurant-diets": ["vegan", "halal"],
    }


def test_slots_may_go_by_their_bare_names_and_get_rasas_types(client):
    bot = Bot(client, ["dst_context", "parking", "date"], "?domain=hotel")
    assert bot.hear("I need a hotel with parking") == {"parking": True}
    assert bot.hear("checking in tomorrow", metadata={"now": "2027-03-10T09:00:00"}) == {"date": "2027-03-11"}


def test_a_buttons_payload_is_not_speech(bot):
    assert bot.call().json["events"] == []
    assert bot.hear('/inform{"food": "thai"}') == {}
    assert bot.slots["dst_context"] is None


def test_it_keeps_the_services_rules(bot):
    assert bot.call(headers={}).status == 401
    assert bot.call(headers={"Authorization": "Bearer edit"}).status == 403
    assert bot.call(headers=TOKEN | {"Origin": "https://other.example"}).status == 403


def test_a_bot_that_is_set_up_wrongly_is_told_how(client, bot):
    def refusal(answer):
        return f"{answer.status} {answer.json['detail']}"

    assert refusal(bot.call("validate_table_form")).startswith("404 This server runs only action_dst")
    assert refusal(Bot(client, ["restaurant_food"]).call()).startswith("422 The bot has no slot dst_context")
    assert refusal(Bot(client, ["dst_context", "food"]).call()).startswith("422 None of the bot's slots")
    assert "Did you mean hotel?" in refusal(Bot(client, query="?domain=hotl").call())
    assert refusal(client.ask("POST", bot.path, {"next_action": "x"}, TOKEN)).startswith("422 body.tracker")
    bot.add("user", text="SECRET")
    for damaged in ("SECRET", {"context": "SECRET"}, {"context": {"version": 1, "state": "SECRET"}}):
        bot.slots["dst_context"] = damaged
        assert refusal(answer := bot.call()).startswith("422")
        assert "SECRET" not in answer.text


@pytest.mark.parametrize("value", ["x" * 20_000, json.loads("[" * 600 + "]" * 600)], ids=["long", "deep"])
def test_no_value_of_the_bots_stops_the_dialogue(client, value):
    bot = Bot(client)
    bot.slots["restaurant_food"] = value
    assert bot.hear(THAI) == {"restaurant_food": "thai"}
