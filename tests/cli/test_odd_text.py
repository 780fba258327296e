"""Whatever users' text holds, it is read for its words and printed as text."""

import io
import json

import pytest

from ontology_store.names import CONTROL

ODD = [
    "",
    "😀",
    "你好 مرحبا",
    "\0\x07\x9b",
    "\ud83d",
    "\x1b[2J\x1b]0;title\x07",
    "\u202e",
    "[/bold] [red] :smile:",
]
THAI = "I want a restaurant with thai food"


def user(text):
    return [{"speaker": "user", "text": text}]


def assert_harmless(result):
    assert not CONTROL.search((result.out + result.err).replace("\n", ""))
    assert "[/bold] [red] :smile:" in result.out + result.err


def test_tables_and_errors_of_track(dst):
    good = [{"id": odd, "turns": user(odd) + user(f"{THAI} {odd}")} for odd in ODD]
    bad = [tree for odd in ODD for tree in ([{"speaker": odd, "text": ""}], {"domains": odd, "turns": []})]
    result = dst("track - --explain", 1, json.dumps(good + bad))
    assert_harmless(result)
    assert result.out.count("with [thai] food") == len(good)
    assert f"Tracked {len(good)} of {len(good + bad)}" in result.err


def test_tables_and_errors_of_chat(dst):
    lines = [line for odd in ODD if odd != "\ud83d" for line in (f"/s {odd}", odd, f"/{odd}")]
    result = dst("chat --explain", 1, "\n".join([*lines, THAI]))
    assert_harmless(result)
    assert "with [thai] food" in result.out


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("\x1b[1;31mLe Gavroche\x1b[0m", "Le Gavroche"),
        ("Le\0Gavroche", "Le Gavroche"),
        ("Le Cafe\u0301", "Le Café"),
    ],
)
def test_a_value_is_its_words_alone(dst, name, value):
    text = f"a table at a restaurant called {name}"
    (turn,) = dst("track - --json", stdin=json.dumps(user(text))).json["turns"]
    assert turn["state"] == {"restaurant-name": value}
    evidence = turn["changes"][0]["evidence"]
    assert text[evidence["start"] : evidence["end"]] == evidence["text"]


def test_piped_chat_is_utf_8_in_any_locale_and_a_bad_line_is_named(dst):
    script = b"caf\xe9\r" + "a table at a restaurant called Le Café\r".encode()
    result = dst("chat --json", 1, io.TextIOWrapper(io.BytesIO(script), "ascii", newline="\n"))
    assert "Line 1: It is not UTF-8" in result.err
    assert result.json["state"] == {"restaurant-name": "Le Café"}
