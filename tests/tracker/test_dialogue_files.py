import json

import pytest

from ontology_store import OntologyStore
from ontology_store.errors import InvalidInputError
from tracker import Tracker
from tracker.dialogue_files import CHUNK, Entry, Problem, read_dialogues, read_entries, track_entries

TURNS = [{"speaker": "user", "text": "café\u2028now"}, {"speaker": "system", "text": "Sure."}]
ONE = json.dumps({"id": "a", "turns": TURNS}, ensure_ascii=False)
TWO = json.dumps({"id": "b", "turns": TURNS})
LATIN = ONE.replace("é", "\udce9")


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(content):
        (tmp_path / "d.json").write_bytes(
            content if isinstance(content, bytes) else content.encode(errors="surrogateescape")
        )
        return "d.json"

    return write


@pytest.mark.parametrize(
    ("content", "ids"),
    [
        (ONE, ["a"]),
        (json.dumps(json.loads(ONE), indent=2), ["a"]),
        (f"[{ONE},\n{TWO}]", ["a", "b"]),
        (f"\ufeff{ONE}\r\n\r\n  \r\n{TWO}\r\n", ["a", "b"]),
        (f"\ufeff{ONE}\n\ufeff{TWO}\n", ["a", "b"]),
        (json.dumps(TURNS), [None]),
        (json.dumps([TURNS, TURNS]), [None, None]),
        (f"{json.dumps(TURNS)}\n{json.dumps(TURNS)}", [None, None]),
        ("\n".join(map(json.dumps, TURNS)), [None]),
    ],
)
def test_each_layout_gives_the_same_turns(file, content, ids):
    dialogues = read_dialogues(file(content))
    assert [dialogue.id for dialogue in dialogues] == ids
    assert {tuple(m.text for m in dialogue.turns) for dialogue in dialogues} == {("café\u2028now", "Sure.")}


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (f'{ONE}\n\n{{"turns": [\n{TWO}', "d.json, line 3: Column 12: Expecting value"),
        (f'{{"turns": [\n{ONE}\n{TWO}', "d.json, line 1: Column 12"),
        (f"{ONE}\n{'[' * 100_000}\n{TWO}", "d.json, line 2: It is nested"),
        (f'[{ONE}, {{"id": 2, "turns": [{{}}]}}, {TWO}]', 'd.json, entry 2: Dialogue "2": Turn 1: The key'),
        (f"[{ONE}, null, {TWO}]", "d.json, entry 2: Found null"),
        (f'[{{"role": "us\n{ONE}\n{TWO}', "d.json, line 1: Column 11"),
        (f"[INFO] started\n{ONE}\n{TWO}", "d.json, line 1: Column 2"),
        (f"{ONE}\n{LATIN}\n{TWO}", "d.json, line 2: It is not UTF-8 text"),
        (f"\udcff\n{ONE}\n{TWO}", "d.json, line 1: It is not UTF-8 text"),
        (f"[{ONE}, {LATIN},\n{TWO}]", "d.json, entry 2: It is not UTF-8 text"),
        (f'[{ONE}, {{"id": 1, "id": 2}}, {TWO}]', 'd.json, entry 2: The key "id" appears twice'),
    ],
    ids=lambda text: ascii(text[-30:]),
)
def test_a_bad_entry_is_named_and_the_others_are_read(file, content, problem):
    entries = read_entries(file(content))
    assert [entry.dialogue.id for entry in entries if isinstance(entry, Entry)] == ["a", "b"]
    (message,) = [entry.message for entry in entries if isinstance(entry, Problem)]
    assert message.startswith(problem)
    with pytest.raises(InvalidInputError, match=problem):
        read_dialogues("d.json")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (" \n", "d.json holds no dialogue"),
        ("[]", "d.json holds no dialogue"),
        ("user: hello\nsystem: hi", "d.json: This is not JSON"),
        (f"[\n{ONE}\n{TWO}\n]", "d.json: Line 3, column 1"),
        (f'{{"turns": [\n{json.dumps(TURNS[1])}\n', "d.json: Line 3"),
        (f"{json.dumps(TURNS[1])}\n{{", "d.json: line 2: Column 2"),
        ("[" * 100_000, "nested"),
        (ONE.encode("utf-16"), "not UTF-8 text.*--encoding"),
        (TWO.encode("utf-16-le"), "not UTF-8 text.*--encoding"),
        (LATIN, "not UTF-8 text.*--encoding"),
    ],
    ids=["blank", "empty list", "prose", "no comma", "cut", "cut turn", "deep", "utf-16", "no mark", "latin"],
)
def test_a_file_that_cannot_be_read_is_one_error(file, content, message):
    with pytest.raises(InvalidInputError, match=message):
        read_entries(file(content))


def test_an_entry_that_the_tracker_refuses_costs_no_other(file):
    trees = [{"id": number, "turns": []} for number in range(CHUNK + 2)]
    trees[1]["domains"] = ["hotl"]
    trees[-1]["turns"] = [{"speaker": "system", "text": "", "set": {"hotel-stars": 4}}, TURNS[0]]
    with OntologyStore.starter() as store:
        results = [found for _, found in track_entries(Tracker(store), read_entries(file(json.dumps(trees))))]
    assert results.pop(1).message.startswith('d.json, entry 2: Dialogue "1": No domain "hotl"')
    assert [result.id for result in results] == ["0", *map(str, range(2, CHUNK + 2))]
    assert results[-1].turns[0].state["hotel-stars"] == "4"


def test_the_turns_of_several_conversations_are_not_run_together(file):
    def log(*owners):
        return file("\n".join(json.dumps({**TURNS[0], "sessionId": owner}) for owner in owners))

    assert [len(dialogue.turns) for dialogue in read_dialogues(log("a", "a"))] == [2]
    with pytest.raises(InvalidInputError, match='differ in "sessionId"'):
        read_entries(log("a", "b"))
