import json
from pathlib import Path

import pytest

from cli.output import show_table
from cli.tracking import show_turns
from tracker import TurnResult
from tracker.context import Context
from tracker.results import Rejected


@pytest.mark.parametrize("width", [60, 80, 200])
def test_a_terminal_table_fits_and_breaks_no_word(monkeypatch, capsys, width):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", str(width))
    row = (
        "  restaurant-reservation_date",
        "korean (not listed)",
        "I would like a table somewhere korean " * 2,
    )
    show_table(("Slot", "Value", "Evidence"), [row])
    body = capsys.readouterr().out.splitlines()[1:]
    assert sorted(" ".join(body).split()) == sorted(" ".join(row).split())
    assert max(map(len, body)) <= width


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("--db a.db ontology list", "Put --db after"),
        ("ontology --db=a.db list", "Put --db after"),
        ("--json track -", "Put --json after"),
        ("add-value a-b c", "dst ontology add-value"),
    ],
)
def test_a_misplaced_word_is_given_its_place(dst, line, advice):
    assert advice in dst(line, 2).err


def test_a_store_that_is_missing_or_new_is_mentioned(dst):
    assert dst("ontology add-value a-b c --db typo.db", 1).err.startswith("No store at typo.db yet")
    assert dst("ontology add-domain a --db new.db").err == "Created new.db.\n"
    assert dst("ontology add-domain b --db new.db").err == ""
    assert dst("ontology add-value a-b c --db new.db", 1).err.startswith("No slot")


@pytest.mark.parametrize("command", ["track -", "eval -", "chat"])
def test_tracking_with_no_slots_says_so(dst, command):
    dst("ontology add-domain a")
    assert "no slots" in dst(command, stdin=json.dumps([{"speaker": "user", "text": "hi", "state": {}}])).err


def test_a_dry_run_on_the_starter_shows_only_its_own_changes(dst):
    result = dst("ontology import - --slot hotel-price --replace --dry-run --json", stdin="cheap\nfree\n")
    assert {change["name"] for change in result.json["changes"]} == {"hotel-price"}
    assert [change["op"] for change in result.json["changes"]][-3:] == ["remove", "remove", "add"]
    assert "starter" in result.err
    assert not list(Path().iterdir())


def test_a_domain_is_listed_alone(dst):
    assert [domain["name"] for domain in dst("ontology list taxi --json").json["domains"]] == ["taxi"]


def test_an_item_with_a_comma_does_not_look_like_two(dst):
    dst("ontology add-slot a-b")
    assert '(x, "y, z")' in dst("ontology add-value a-b c --synonym x --synonym 'y, z'").out
    assert 'x, "y, z"' in dst("ontology list a-b").out


def test_a_rejected_text_is_not_repeated_as_its_candidate(capsys):
    rejected = Rejected("a-people", "99", "out_of_range", ("99",), None)
    show_turns([(0, TurnResult({}, (), {}, (rejected,), (), None, None, (), (), Context()))], ["99"], False)
    assert "99 (out_of_range) " in capsys.readouterr().out
