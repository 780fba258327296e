import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontology_store.errors import InvalidInputError
from tracker.corpora.written import read_written
from tracker.dialogue import Dialogue, Message
from tracker.dialogue_files import Entry, read_dialogues, read_entries

seeded = settings(derandomize=True, deadline=None, max_examples=80)
MESSAGES = st.builds(Message, st.sampled_from(["user", "system"]), st.text(max_size=12))
DIALOGUES = st.lists(MESSAGES, min_size=1, max_size=3).map(lambda turns: Dialogue(tuple(turns)))
WRITTEN = """now 2027-03-10T09:00:00
domain boat | Hire a boat
intent hire | Take a boat out
slot kind | categorical multiple | kind of boat | canoë = kayak; punt
slot crew | number
---
S: A [punt|kind]? {ask crew}
U: a [canoë|kind] for [two|crew=2] {accept kind; intent hire; act affirm}
U: no [punt|-kind] {clear crew}
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("readers")


def saved(path, content):
    path.write_bytes(content)
    return path


def tree(dialogue, shape):
    if shape == "turns":
        return {"turns": [{"speaker": m.speaker, "text": m.text} for m in dialogue.turns]}
    log = [{"role": m.speaker.replace("system", "assistant"), "content": m.text} for m in dialogue.turns]
    return {"messages": log} if shape == "messages" else log


def spliced(data, content):
    start = data.draw(st.integers(0, len(content)))
    piece = data.draw(st.binary(max_size=4) | st.text('[]{}|=;,"\\\n -', max_size=3).map(str.encode))
    return content[:start] + piece + content[start + data.draw(st.integers(0, 12)) :]


SHAPES = st.sampled_from(["turns", "messages", "bare"])


@seeded
@given(
    st.lists(DIALOGUES, min_size=1, max_size=3),
    SHAPES,
    st.sampled_from(["\n", "\r\n", "\r", "\n \n"]),
    st.sampled_from([("utf-8", "utf-8"), ("utf-8-sig", "utf-8"), ("utf-16", "utf-16")]),
    st.booleans(),
)
def test_dialogues_read_back_however_they_are_saved(folder, dialogues, shape, line_end, encodings, escaped):
    trees = [tree(dialogue, shape) for dialogue in dialogues]
    lines = "".join(json.dumps(item, ensure_ascii=escaped) + "\n" for item in trees)
    for text in (lines, json.dumps(trees, ensure_ascii=escaped, indent=2)):
        path = saved(folder / "d.json", text.replace("\n", line_end).encode(encodings[0]))
        assert read_dialogues(path, encoding=encodings[1]) == dialogues


@seeded
@given(st.lists(DIALOGUES, min_size=3, max_size=3), SHAPES, st.integers(0, 2), st.data())
def test_damage_to_any_line_costs_no_other(folder, dialogues, shape, damaged, data):
    lines = [json.dumps(tree(dialogue, shape)).encode() for dialogue in dialogues]
    cut = lines[damaged][: data.draw(st.integers(1, len(lines[damaged])))]
    lines[damaged] = data.draw(st.sampled_from([cut, spliced(data, lines[damaged])]))
    entries = read_entries(saved(folder / "d.jsonl", b"\n".join(lines)))
    read = [entry.dialogue for entry in entries if isinstance(entry, Entry)]
    assert all(dialogue in read for number, dialogue in enumerate(dialogues) if number != damaged)


@seeded
@given(st.lists(DIALOGUES, max_size=2), SHAPES, st.data())
def test_any_bytes_are_read_or_refused(folder, dialogues, shape, data):
    whole = json.dumps([tree(dialogue, shape) for dialogue in dialogues], indent=1).encode()
    for content in (spliced(data, whole), data.draw(st.binary(max_size=20))):
        with suppress(InvalidInputError):
            assert read_entries(saved(folder / "d.json", content), labels=True)
    with suppress(InvalidInputError):
        saved(folder / "d.txt", spliced(data, WRITTEN.encode()))
        assert len(read_written(folder, "dev").dialogues) <= 1


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("d.TXT", "\n", "\r\n"), ("d.txt", " ", "\xa0"), ("d.txt", ": ", ":\t"), ("d.txt", "ë", "e\u0308")],
)
def test_the_written_format_as_people_save_it(tmp_path, name, old, new):
    clean = saved(tmp_path / "d.txt", WRITTEN.encode())
    expected = read_written(tmp_path, "dev")
    assert expected.dialogues[0].turns[-1].state == {"boat-kind": ["canoë"]}
    clean.unlink()
    saved(tmp_path / name, WRITTEN.replace(old, new).encode("utf-8-sig"))
    saved(tmp_path / "._d.txt", b"\0\xff")
    assert read_written(tmp_path, "dev") == expected
