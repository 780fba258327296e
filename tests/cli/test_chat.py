import io
import json

import pytest

from ontology_store import OntologyStore
from ontology_store.schema import Ontology

THAI = "I want a restaurant with thai food"
STATE = {"restaurant-food": "thai"}


class Typist(io.TextIOBase):
    """Standard input whose lines come from a generator, which can act between them."""

    def __init__(self, lines):
        self._lines = lines

    def readline(self):
        return next(self._lines, "")


def test_undo_reset_and_quit(dst):
    script = f"\ufeff/undo\n{THAI}\r\n\n/state\n/reset\n/undo\n/UNDO\n/quit\n{THAI}\n"
    result = dst("chat --json", stdin=script)
    assert [line["state"] for line in result.lines] == [{}, STATE, STATE, {}, STATE, {}]
    assert "Nothing to undo" in result.err


def test_it_agrees_with_track(dst):
    script = f"/system Hello.\n/s How can I help?\n{THAI}\n/system Anything else?\n//no thanks"
    said = [
        "system Hello.",
        "system How can I help?",
        f"user {THAI}",
        "system Anything else?",
        "user /no thanks",
    ]
    messages = [dict(zip(("speaker", "text"), line.split(" ", 1), strict=True)) for line in said]
    file = json.dumps({"now": "2027-03-10T09:00", "turns": messages})
    turns = dst("chat --json --now 2027-03-10T09:00", stdin=script).lines
    assert turns == dst("track - --json", stdin=file).json["turns"]
    assert turns[0]["changes"][0]["evidence"]["turn"] == 2


def test_a_bad_line_is_reported_and_the_chat_goes_on(dst):
    result = dst("chat", 1, f"/stat\n/system {'a' * 10_001}\n{THAI}\n/state")
    assert 'No command "/stat"' in result.err
    assert "Shorten it" in result.err
    assert "with [thai] food" in result.out
    assert result.out.splitlines()[-1].split() == ["restaurant-food", "thai"]


@pytest.mark.parametrize("store_exists", [False, True])
def test_it_sees_an_edit_made_meanwhile(dst, store_exists):
    def lines():
        yield "hello\n"
        with OntologyStore("dst.db", create="on_edit") as store:
            store.add_value("restaurant-food", "korean")
        yield "I want a restaurant with korean food\n"

    if store_exists:
        dst("ontology add-value restaurant-food polish")
    change = dst("chat --json", stdin=Typist(lines())).lines[1]["changes"][0]
    assert (change["value"], change["listed"]) == ("korean", True)


def test_a_new_store_with_the_same_revision_as_the_starter_drops_what_it_lacks(dst):
    def lines():
        yield f"{THAI}\n"
        with OntologyStore.starter() as starter, OntologyStore("dst.db") as store:
            taxi = starter.export().domains[-1]
            assert store.import_ontology(Ontology((taxi,))).revision == 1
        yield "hello\n"

    assert [line["state"] for line in dst("chat --json", stdin=Typist(lines())).lines] == [STATE, {}]
