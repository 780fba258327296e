"""The ontology over HTTP, and what edits do to conversations that are under way."""

import subprocess
import sys

import pytest

from benchmarks.serving import wait_for
from ontology_store.schema import Value

AREAS = "/v1/ontology/slots/restaurant-area/values"
THANKS = {"user": "thank you"}


def test_every_worker_sees_an_edit_from_anywhere_at_its_next_turn(server, served, store):
    clients = server.client_of_each_worker()
    command = [sys.executable, "-m", "cli.main", "ontology", "add-value", "restaurant-area"]
    editors = {
        "Harbourside": lambda name: clients[0].ok("POST", AREAS, {"values": [name]}),
        "Quillfield": lambda name: clients[1].ok("POST", AREAS, {"values": [name]}),
        "Lakeside": lambda name: store.add_value("restaurant-area", name),
        "Docklands": lambda name: subprocess.run([*command, name, "--db", served[2]], check=True),
    }
    for name, add in editors.items():
        add(name)
        for client in clients:
            turn = client.ok("POST", "/v1/turn", {"user": f"I want a restaurant in the {name.lower()} area"})
            assert (turn["state"], turn["ontology_revision"]) == (
                {"restaurant-area": name},
                store.snapshot().revision,
            )


def test_each_kind_of_edit(api, store):
    before, start = store.export(), store.snapshot().revision
    edits = [
        ("POST", "/domains", {"name": "pizza", "description": "Order a pizza"}),
        ("POST", "/intents", {"id": "pizza-order"}),
        ("POST", "/slots", {"id": "pizza-size", "type": "categorical", "dontcare": False}),
        ("PATCH", "/slots/pizza-size", {"description": "how large", "dontcare": None}),
        ("POST", "/slots/pizza-size/values", {"values": ["1/2", 12, "tiny", {"value": "big", "id": "b"}]}),
        ("PATCH", "/slots/pizza-size/values", {"old": "big", "new": "large"}),
        ("POST", "/slots/pizza-size/synonyms", {"value": "large", "synonyms": ["huge", "family"]}),
        ("DELETE", "/slots/pizza-size/synonyms", {"value": "large", "synonyms": ["huge"]}),
        ("DELETE", "/slots/pizza-size/values", {"values": [12, "tiny"]}),
        ("DELETE", "/slots/pizza-size/values/1%2F2", None),
    ]
    revisions = [api.ok(method, f"/v1/ontology{path}", body)["revision"] for method, path, body in edits]
    assert revisions == list(range(start + 1, start + 11))
    slot = store.export().slots["pizza-size"]
    assert (slot.description, slot.dontcare, slot.values) == (
        "how large",
        True,
        (Value("large", ("family",), "b"),),
    )
    for path in ("intents/pizza-order", "slots/pizza-size", "domains/pizza"):
        assert api.ok("DELETE", f"/v1/ontology/{path}")["removed"]
    assert store.export() == before
    api.ok("POST", "/v1/ontology/revert", {"revision": revisions[-1]})
    assert store.export().slots["pizza-size"] == slot
    (latest,) = api.ok("GET", "/v1/ontology/history?limit=1")
    assert (latest["revision"], latest["summary"]) == (start + 14, f"revert {revisions[-1]}")


def test_listing_and_search(api, store):
    areas = [value.value for value in store.export().slots["restaurant-area"].values]
    slots = {
        slot["id"]: slot for domain in api.ok("GET", "/v1/ontology")["domains"] for slot in domain["slots"]
    }
    assert (slots.keys(), slots["restaurant-area"]["count"]) == (store.snapshot().slots.keys(), len(areas))
    page = api.ok("GET", f"{AREAS}?offset=1&limit=2")["values"]
    assert [value if isinstance(value, str) else value["value"] for value in page] == areas[1:3]
    (match,) = api.ok("GET", "/v1/ontology/search?text=koreen&slot=restaurant-food&limit=1")
    assert match["value"] == "korean"


@pytest.mark.parametrize("kind", ["json", "yaml"])
def test_an_export_can_be_imported(api, store, kind):
    before, exported = store.export(), api.ask("GET", f"/v1/ontology/export?format={kind}")
    store.add_domain("gym")
    upload = (exported.text.encode(), {"Content-Type": exported.headers["Content-Type"]})
    assert api.ok("POST", "/v1/ontology/import?replace=true&dry_run=true", *upload)["removed"] == 1
    assert store.export() != before
    api.ok("POST", "/v1/ontology/import?replace=true", *upload)
    assert store.export() == before


def test_a_schema_with_no_title_needs_a_domain(api, store):
    schema = {"type": "object", "properties": {"cars": {"type": "integer"}}}
    refused = api.ask("POST", "/v1/ontology/import", schema)
    assert (refused.status, "name a domain" in refused.text) == (422, True)
    added = api.ok("POST", "/v1/ontology/import?domain=ferry&dry_run=true", schema)["changes"]
    assert [change["name"] for change in added] == ["ferry", "ferry-cars"]


def test_a_table_may_be_in_excels_encoding(api):
    path = "/v1/ontology/import?slot=restaurant-food&dry_run=true"
    upload = ("value;id\ncrêpes;1".encode("cp1252"), {"Content-Type": "text/csv"})
    assert "is not UTF-8" in api.ask("POST", path, *upload).text
    assert "crêpes" in str(api.ok("POST", f"{path}&encoding=cp1252", *upload)["changes"])


def test_a_misspelt_option_stops_an_import(api, store):
    answer = api.ask("POST", "/v1/ontology/import?replace=true&dry-run=true", {"domains": []})
    assert (answer.status, "dry-run" in answer.text) == (422, True)
    assert "restaurant" in store.snapshot().domains


def test_an_upload_that_is_given_up_is_no_fault(api, server, metric):
    def imports():
        return metric(api, "dst_requests_total", route="/v1/ontology/import")

    before, client = imports(), server.client()
    client.send("POST", "/v1/ontology/import", b"value", {"Content-Type": "text/csv", "Content-Length": "99"})
    client.close()
    wait_for(lambda: imports() > before)
    assert "ClientDisconnect" not in server.log


def test_a_table_is_imported_whole_or_not_at_all(api, store):
    path, table = "/v1/ontology/import?slot=restaurant-food", {"Content-Type": "text/csv; charset=utf-8"}
    refused = api.ask("POST", path, b"value,id\nperuvian,p\nchilean,p\n", table)
    assert (refused.status, "same id" in refused.text) == (422, True)
    assert api.ok("POST", path, b"value,id\nperuvian,p\n", table)["added"] == 1
    assert api.ask("POST", path, b"", table).json["detail"].startswith("The body: ")
    assert api.ask("POST", path, b"x", {"Content-Type": "image/png"}).status == 415


def test_reindex_publishes_plain_sql(api, sql):
    sql("INSERT INTO slot_values (slot, value) VALUES ('restaurant-area', 'Harbourside')")
    assert [change["after"] for change in api.ok("POST", "/v1/ontology/reindex")["changes"]] == [
        "Harbourside"
    ]


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "message"),
    [
        ("POST", "/slots/restaurant-fod/values", {"values": ["x"]}, 404, "Did you mean restaurant-food"),
        ("POST", "/slots/restaurant-people/values", {"values": ["x"]}, 422, "number slot"),
        ("POST", "/slots/restaurant-food/values", {"values": ["a\x00"]}, 422, "control character"),
        ("POST", "/slots/restaurant-food/values", {"values": "thai"}, 422, "a list"),
        ("DELETE", "/slots/restaurant-food/values/a%00", None, 404, "No value"),
        ("DELETE", "/slots/a%00-b", None, 404, "No slot"),
        ("PATCH", "/slots/restaurant-food", {"type": {"a": 1}}, 422, "type"),
        ("PATCH", "/slots/restaurant-people", {"max": [1]}, 422, "max"),
        ("POST", "/revert", {"revision": 10**30}, 404, "No revision"),
        ("GET", "/search?text=%00", None, 422, "control character"),
    ],
)
def test_a_bad_edit_changes_nothing(api, store, method, path, body, status, message):
    revision = store.snapshot().revision
    answer = api.ask(method, f"/v1/ontology{path}", body)
    assert (answer.status, message in answer.text) == (status, True), answer.text
    assert store.snapshot().revision == revision


def test_a_session_follows_a_rename(api, store, session):
    store.add_value("restaurant-area", Value("Harbourside", id="h1"))
    api.ok("POST", f"{session}/turns", {"user": "I want a restaurant in the harbourside area"})
    api.ok("PATCH", AREAS, {"old": "Harbourside", "new": "Docks"})
    api.ok("PATCH", AREAS, {"old": "Docks", "new": "Old Port"})
    assert api.ok("GET", session)["state"] == {"restaurant-area": "Old Port"}
    turn = api.ok("POST", f"{session}/turns", THANKS)
    (change,) = turn["changes"]
    assert [change[key] for key in ("op", "previous", "value", "id")] == [
        "set",
        "Harbourside",
        "Old Port",
        "h1",
    ]
    assert (turn["state"], turn["rejected"]) == ({"restaurant-area": "Old Port"}, [])
    assert api.ok("POST", f"{session}/turns", THANKS)["changes"] == []
    assert api.ok("POST", f"{session}/undo", {"steps": 2})["state"] == {"restaurant-area": "Old Port"}


def test_a_clients_context_follows_renames_of_every_kind(api, store):
    written = {
        "restaurant-area": "north",
        "restaurant-food": "korean",
        "restaurant-diets": ["vegan", "halal"],
    }
    context = api.ok("POST", "/v1/turn", {**THANKS, "set": written})["context"]
    for old, new in [("north", "spare"), ("south", "north"), ("spare", "south")]:
        store.rename_value("restaurant-area", old, new)
    store.rename_value("restaurant-food", "korean", "Korean barbecue")
    store.rename_value("restaurant-diets", "vegan", "plant based")
    assert api.ok("POST", "/v1/turn", {**THANKS, "context": context})["state"] == {
        "restaurant-area": "south",
        "restaurant-food": "Korean barbecue",
        "restaurant-diets": ["plant based", "halal"],
    }


def test_offers_follow_a_rename_and_a_dialogues_own_values_do_not(api, store):
    offer = {
        "system": "I have a korean restaurant.",
        "acts": [{"act": "offer", "options": [{"restaurant-food": "korean"}]}],
        "values": {"restaurant-area": {"only": ["north"]}},
        "set": {"restaurant-area": "north"},
    }
    context = api.ok("POST", "/v1/turn", {**offer, "user": "what is the address?"})["context"]
    store.rename_value("restaurant-food", "korean", "Korean barbecue")
    store.rename_value("restaurant-area", "north", "Uptown")
    turn = api.ok("POST", "/v1/turn", {"user": "hello", "context": context})
    assert turn["context"]["offers"]["restaurant-food"]["values"][0]["value"] == "Korean barbecue"
    assert turn["state"]["restaurant-area"] == "north"


def test_a_removed_value_is_reported_once(api, session):
    api.ok(
        "POST",
        f"{session}/turns",
        {**THANKS, "set": {"restaurant-area": "north", "restaurant-food": "korean"}},
    )
    api.ok("DELETE", f"{AREAS}/north")
    api.ok("DELETE", "/v1/ontology/slots/restaurant-food/values/korean")
    for answer in (api.ok("GET", session), api.ok("POST", f"{session}/turns", THANKS)):
        assert answer["state"] == {"restaurant-food": "korean"}
        assert [(item["text"], item["reason"]) for item in answer["rejected"]] == [("north", "unlisted")]
    assert api.ok("POST", f"{session}/turns", THANKS)["rejected"] == []
