import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest

from benchmarks.serving import Server, wait_for
from tracker.service import shapes
from tracker.service.session_rows import KEPT_REPLIES, KEPT_TURNS

KOREAN = {"user": "I want a korean restaurant"}
FOUR = {"system": "For how many people?", "user": "four people"}
THANKS = {"user": "thank you"}
BOTH = {"restaurant-food": "korean", "restaurant-people": "4"}


def keyed(key):
    return {"Idempotency-Key": key}


def rows_of(sql, session):
    name = session.rpartition("/")[2]
    tables = {"sessions": "id", "session_turns": "session", "session_replies": "session"}
    return [
        sql(f"SELECT count(*) FROM {table} WHERE {key} = '{name}'")[0][0] for table, key in tables.items()
    ]


def test_any_worker_takes_the_next_turn(server, session):
    one, other = server.client_of_each_worker()
    first = one.ok("POST", f"{session}/turns", KOREAN)
    second = other.ok("POST", f"{session}/turns", FOUR)
    assert (shapes.SessionTurnAnswer(**second).turn, second["state"]) == (2, BOTH)
    read = one.ok("GET", session)
    assert shapes.SessionWithHistory(**read).state == BOTH
    assert read["history"] == [{"request": KOREAN, "result": first}, {"request": FOUR, "result": second}]
    assert one.ok("POST", "/v1/turn", {"context": read["context"], **THANKS})["state"] == BOTH


def test_a_retry_gets_the_same_answer_and_counts_once(server, session):
    one, other = server.client_of_each_worker()
    first = one.ask("POST", f"{session}/turns", KOREAN, keyed("a"))
    one.ok("POST", f"{session}/turns", FOUR, keyed("b"))
    again = other.ask("POST", f"{session}/turns", KOREAN, keyed("a"))
    assert again.text == first.text
    assert [answer.headers["Idempotent-Replayed"] for answer in (first, again)] == [None, "true"]
    assert one.ok("GET", session)["turn"] == 2


def test_a_key_belongs_to_one_request_of_one_session(api, session):
    api.ok("POST", f"{session}/turns", KOREAN, keyed("a"))
    assert api.ask("POST", f"{session}/turns", FOUR, keyed("a")).status == 422
    assert api.ok("POST", f"{session}-other/turns", THANKS, keyed("a"))["state"] == {}


def test_a_refused_turn_leaves_no_trace(api, session, sql):
    assert api.ask("POST", f"{session}/turns", {**KOREAN, "clear": ["no-slot"]}, keyed("a")).status == 422
    assert rows_of(sql, session) == [0, 0, 0]
    assert api.ok("POST", f"{session}/turns", KOREAN, keyed("a"))["turn"] == 1


@pytest.mark.parametrize("started", [False, True])
def test_twins_in_two_workers_count_once(server, api, session, started):
    if started:
        api.ok("POST", f"{session}/turns", THANKS)
    clients = server.client_of_each_worker()
    for client in clients:
        client.send("POST", f"{session}/turns", KOREAN, keyed("a"))
    first, second = (client.receive() for client in clients)
    assert (first.status, first.text) == (200, second.text)
    assert api.ok("GET", session)["turn"] == 1 + started


def test_turns_at_once_are_all_kept(server, api, session):
    clients = [*server.client_of_each_worker(), *server.client_of_each_worker()]
    writes = [
        {"restaurant-food": "thai"},
        {"restaurant-area": "north"},
        {"restaurant-people": "2"},
        {"restaurant-time": "19:30"},
    ]

    def talk(client, written):
        return [
            client.ok("POST", f"{session}/turns", body)["turn"]
            for body in ({**THANKS, "set": written}, THANKS)
        ]

    with ThreadPoolExecutor(4) as pool:
        numbers = [number for taken in pool.map(talk, clients, writes) for number in taken]
    read = api.ok("GET", session)
    assert (sorted(numbers), read["context"]["exchanges"]) == (list(range(1, 9)), 8)
    assert read["state"] == {slot: value for written in writes for slot, value in written.items()}


def test_undo(api, session):
    for body in (KOREAN, FOUR, THANKS):
        api.ok("POST", f"{session}/turns", body)
    assert api.ask("POST", f"{session}/undo", {"steps": 4}).status == 422
    back = shapes.Session(**api.ok("POST", f"{session}/undo", {"steps": 2}))
    assert (back.turn, back.state) == (1, {"restaurant-food": "korean"})
    assert api.ok("POST", f"{session}/turns", FOUR)["turn"] == 2
    assert [api.ok("POST", f"{session}/undo")["turn"] for _ in range(2)] == [1, 0]
    read = api.ok("GET", session)
    assert (read["state"], read["history"]) == ({}, [])


def test_retries_neither_undo_twice_nor_bring_a_turn_back(api, session):
    api.ok("POST", f"{session}/turns", KOREAN)
    api.ok("POST", f"{session}/turns", FOUR, keyed("turn"))
    for _ in range(2):
        api.ok("POST", f"{session}/undo", None, keyed("undo"))
    api.ok("POST", f"{session}/turns", FOUR, keyed("turn"))
    assert api.ok("GET", session)["state"] == {"restaurant-food": "korean"}


def test_correction(api, session):
    api.ok("POST", f"{session}/turns", KOREAN)
    written = {"set": {"restaurant-food": "THAI", "restaurant-people": "four"}}
    assert api.ok("PATCH", session, written)["state"] == {"restaurant-food": "thai", "restaurant-people": "4"}
    assert (
        api.ask("PATCH", session, {"clear": ["restaurant-food"], "set": {"restaurant-area": "x"}}).status
        == 422
    )
    api.ok("PATCH", session, {"clear": ["restaurant-people"]})
    assert api.ok("POST", f"{session}/turns", THANKS)["state"] == {"restaurant-food": "thai"}
    assert api.ok("PATCH", session, {"reset": ["restaurant"]})["state"] == {}
    assert api.ok("POST", f"{session}/undo")["state"] == {"restaurant-food": "thai"}


def test_deletion(api, session, sql):
    api.ok("POST", f"{session}/turns", KOREAN, keyed("a"))
    assert [api.ask("DELETE", session).status for _ in range(2)] == [204, 204]
    assert rows_of(sql, session) == [0, 0, 0]
    asked = [("GET", session), ("PATCH", session, {}), ("POST", f"{session}/undo")]
    assert [api.ask(*request).status for request in asked] == [404] * 3


def test_an_expired_session_starts_afresh(api, session, sql):
    api.ok("POST", f"{session}/turns", KOREAN, keyed("a"))
    sql("UPDATE sessions SET expires = 0")
    assert api.ask("GET", session).status == 404
    turn = api.ok("POST", f"{session}/turns", THANKS, keyed("a"))
    assert (turn["turn"], turn["state"], rows_of(sql, session)) == (1, {}, [1, 1, 1])


def test_expired_sessions_are_deleted_unasked(seeded, tmp_path, session, rows_in):
    with Server(tmp_path, "--session-ttl=1", DST_DB=seeded) as server:
        server.client().ok("POST", f"{session}/turns", KOREAN, keyed("a"))
        wait_for(
            lambda: (
                not any(rows_in(seeded, table) for table in ("sessions", "session_turns", "session_replies"))
            )
        )


def test_a_long_session_keeps_only_its_latest_turns_and_keys(api, session, sql):
    name = session.rpartition("/")[2]
    api.ok("POST", f"{session}/turns", KOREAN, keyed("old"))
    # As if all the turns between had been taken.
    counts = f"turns = {KEPT_TURNS}, undoable = {KEPT_TURNS}, writes = {KEPT_REPLIES}"
    sql(f"UPDATE sessions SET {counts} WHERE id = '{name}'")
    assert api.ok("POST", f"{session}/turns", FOUR, keyed("new"))["state"] == BOTH
    assert rows_of(sql, session) == [1, 1, 1]
    assert api.ask("POST", f"{session}/undo", {"steps": KEPT_TURNS + 1}).status == 422


def test_odd_text_is_kept_as_it_came(api):
    body = {"user": "nul \x00, half \ud83d, quote ', 한국어"}
    assert api.ok("POST", "/v1/sessions/Zo%C3%AB%20'1/turns", body)["id"] == "Zoë '1"
    assert api.ok("GET", "/v1/sessions/Zo%C3%AB%20'1")["history"][0]["request"] == body


@pytest.mark.parametrize("tail", ["/", "/turns", "/b+c==", "?#%2F"])
def test_an_id_may_hold_anything_encoded(api, session, tail):
    api.ok("POST", f"{session}/turns", KOREAN)
    other = session + quote(tail, safe="")
    turn = api.ok("POST", f"{other}/turns", THANKS)
    assert (turn["id"], turn["turn"]) == (session.rpartition("/")[2] + tail, 1)
    assert api.ok("POST", f"{other}/undo")["turn"] == api.ok("GET", other)["turn"] == 0
    assert [api.ask("DELETE", path).status for path in (other, f"{session}/turns")] == [204, 404]
    assert (api.ask("GET", other).status, api.ok("GET", session)["turn"]) == (404, 1)


def test_steps_may_be_in_the_query(api, session):
    for _ in range(3):
        api.ok("POST", f"{session}/turns", THANKS)
    assert api.ok("POST", f"{session}/undo?steps=2", {})["turn"] == 1


def test_a_session_cannot_grow_without_end(api, session):
    def written(slot):
        return {"set": {slot: [f"{number} {'é' * 190}" for number in range(1200)]}}

    for slot in ("notes-first", "notes-second"):
        api.ok("POST", "/v1/ontology/slots", {"id": slot, "type": "text", "multiple": True})
    api.ok("POST", f"{session}/turns", KOREAN)
    api.ok("PATCH", session, written("notes-first"))
    answer = api.ask("PATCH", session, written("notes-second"))
    assert (answer.status, "2 MiB" in answer.text) == (422, True)
    assert api.ok("GET", session)["state"].keys() == {"restaurant-food", "notes-first"}


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("a%00b/turns", THANKS),
        ("Zo%EB/turns", THANKS),
        ("x" * 201 + "/turns", THANKS),
        ("a/turns", {**THANKS, "context": {}}),
        ("a/turns", json.dumps({"user": float("inf")}).encode()),
        ("a/undo", {"steps": 0}),
    ],
    ids=range(6),
)
def test_bad_requests(api, path, body):
    assert api.ask("POST", f"/v1/sessions/{path}", body).status == 422
