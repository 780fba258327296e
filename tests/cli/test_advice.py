import csv
import io
import json
import re
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ontology_store import OntologyStore
from ontology_store.checking import KINDS, check_ontology
from ontology_store.schema import Value
from tracker.suggesting import Suggestions, suggest_values
from tracker.suggesting.grouping import group_spellings, why_missed

PAGE = (Path(__file__).parents[2] / "docs" / "good-ontology.md").read_text("utf-8")
CUISINE, ROOM = "What cuisine would you like?", "What kind of hotel room would you like?"


def dialogue(*texts, **options):
    """The user speaks last."""
    speakers = ["system", "user"] * len(texts)
    turns = [{"speaker": who, "text": text} for who, text in zip(speakers[-len(texts) :], texts, strict=True)]
    return json.dumps({"turns": turns, **options})


@pytest.fixture
def logs(tmp_path):
    lines = [
        dialogue(ROOM, "a penthouse"),
        *(dialogue(CUISINE, food) for food in ("ethopian", "ethiopian", "Ethiopian", "sushi", "any is fine")),
        dialogue("a restaurant table for 50 people"),
        dialogue("a hotel next week"),
        dialogue(ROOM, "single or double"),
    ]
    (tmp_path / "chats.jsonl").write_text("\n".join(lines))
    return tmp_path / "chats.jsonl"


def test_check_fails_until_its_own_fixes_are_run(dst, store):
    assert dst("ontology check --json").json == {"findings": []}
    store.add_value("restaurant-food", "-chef's [b]special", Value("chefs [b]special", ("dish of the day",)))
    store.add_synonym("restaurant-food", "korean", "Sushi")
    assert '"chefs [b]special"' in dst("ontology check", 1).out
    dst("ontology check --ignore near-duplicate --ignore shared-synonym:restaurant-food")
    findings = dst("ontology check --json", 1).json["findings"]
    assert [finding["kind"] for finding in findings] == ["shared-synonym", "near-duplicate"]
    for finding in findings:
        for line in finding["fix"].split("dst ")[1:]:
            dst(line.removesuffix("&& "))
    assert dst("ontology check").out == "Found nothing to mend.\n"
    assert store.search("dish of the day")[0].value == "-chef's [b]special"


def test_many_findings_in_one_list_are_cut_short(dst, store):
    store.add_value("restaurant-name", *(f"{name} {n}" for n in range(22) for name in ("Café", "Cafe")))
    assert "2 more in restaurant-name" in dst("ontology check", 1).out


def test_suggestions_are_imported_as_they_are(dst, store, logs):
    result = dst("ontology suggest chats.jsonl")
    assert [row[:4] + row[5:] for row in csv.reader(io.StringIO(result.out))][1:] == [
        ["restaurant-food", "ethiopian", "", "3", "Ethiopian | ethopian"],
        ["hotel-room", "penthouse", "", "1", ""],
    ]
    assert '"50" for restaurant-people, 1 time (out_of_range)' in result.err
    Path("new.csv").write_text(result.out)
    changes = dst("ontology import new.csv --json").json["changes"]
    assert sorted(change["after"] for change in changes) == ["ethiopian", "penthouse"]
    assert check_ontology(store) == []
    again = dst("ontology suggest - --json", stdin=logs.read_text()).json
    assert (again["dialogues"], again["values"]) == (9, [])
    assert sorted(each["reason"] for each in again["left_out"]) == ["out_of_range", "range", "several"]


def test_a_bad_line_or_file_costs_the_others_nothing(dst, store):
    Path("logs").mkdir()
    Path("logs/a.jsonl").write_text("\n".join([dialogue(ROOM, "a penthouse"), "{oops"]))
    Path("logs/b.json").write_text(dialogue(ROOM, "Penthouse"))
    result = dst("ontology suggest logs --json", 1)
    assert "a.jsonl, line 2" in result.err
    assert [(each["count"], each["nearest"]) for each in result.json["values"]] == [(2, "suite")]
    assert "Cannot read" in dst("ontology suggest missing.jsonl", 1).err
    assert "nowhere" in dst("ontology suggest logs --model nowhere", 1).err


def test_only_what_users_said_and_the_store_lacks_is_suggested(store, tmp_path):
    lines = [
        dialogue("a restaurant please", "How about the Golden Lotus?", "yes, book that one"),
        dialogue(ROOM, "a twin room", values={"hotel-room": {"only": ["single", "double"]}}),
        dialogue("a taxi to the zoo"),
        dialogue("a taxi from the Zoo"),
    ]
    (tmp_path / "log.jsonl").write_text("\n".join(lines))
    found = suggest_values(store, tmp_path / "log.jsonl")
    assert [(each.slot, each.value, each.count) for each in found.values] == [("taxi-departure", "zoo", 2)]
    assert [(each.value, each.reason) for each in found.left_out] == [("twin", "listed")]


@pytest.fixture(scope="module")
def starter():
    return OntologyStore.starter()


def suggested(store, texts):
    """What comes of texts that the tracker gave as unlisted rooms."""
    ontology = store.snapshot()
    fit = Counter(
        text for text in texts if why_missed(ontology, "hotel-room", text, "unlisted")[1] == "unlisted"
    )
    found = group_spellings(ontology, store.encoder, "hotel-room", "unlisted", fit, 1)
    return Suggestions(0, tuple(each for each in found if each.reason == "unlisted"), (), ())


def test_what_cannot_be_a_value_is_not_suggested(starter):
    texts = ["dontcare", "Don't care", "any", "2 to 4", "20-30", "x" * 201, "a\x1b[2Jb", "\u200b", "familly"]
    assert suggested(starter, texts).values == ()


def test_spellings_are_grouped_and_different_things_are_not(starter):
    texts = ["studdio", "studio", "Studio", "the studio", "room 101", "room 102", "A+", "A-", "loft", "lift"]
    found = {each.value: each.count for each in suggested(starter, texts).values}
    assert found == {"studio": 4, "room 101": 1, "room 102": 1, "A+": 1, "A-": 1, "loft": 1, "lift": 1}


@settings(derandomize=True, max_examples=25, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.text("=+-@'\",;|\\ab1é\x1b\u202e", min_size=1, max_size=5), max_size=6))
def test_users_text_stays_text_and_comes_back_unchanged(starter, tmp_path, texts):
    found = suggested(starter, ["=SUM(A1)", "=sum(a1)", *texts])
    table = found.to_csv()
    assert not re.search("[\x1b\u202e]", table)
    assert not any(cell.startswith(tuple("=+@")) for row in csv.reader(io.StringIO(table)) for cell in row)
    (tmp_path / "new.csv").write_text(table, "utf-8")
    edit = starter.import_file(tmp_path / "new.csv", dry_run=True)
    assert [change.after for change in edit.changes] == [Value(each.value) for each in found.values]


@pytest.mark.parametrize(
    ("slot", "text", "value", "reason"),
    [
        ("restaurant-food", "Ethiopian restaurant", "Ethiopian", "unlisted"),
        ("restaurant-food", "ethiopian restaurants", "ethiopian", "unlisted"),
        ("restaurant-food", "thai restaurant", "thai", "listed"),
        ("restaurant-food", "any restaurant", "any restaurant", "invalid"),
        ("restaurant-food", "Harbour Restaurant", "Harbour Restaurant", "unlisted"),
        ("restaurant-name", "harbour restaurant", "harbour restaurant", "unlisted"),
        ("hotel-name", "Station hotel", "Station hotel", "unlisted"),
    ],
)
def test_the_domains_name_is_no_part_of_a_value_unless_it_is_a_name(store, slot, text, value, reason):
    store.add_value("hotel-name", "Grand Hotel")
    ontology = store.snapshot()
    owner, why = why_missed(ontology, slot, text, "unlisted")
    (found,) = group_spellings(ontology, store.encoder, owner, why, Counter([text]), 1)
    assert (found.value, found.reason) == (value, reason)


def test_a_value_is_counted_with_and_without_the_domains_name(starter):
    (found,) = suggested(starter, ["loft hotel", "loft hotel", "loft"]).values
    assert (found.value, found.count, found.also_spelt) == ("loft", 3, ("loft hotel",))


def test_a_row_that_is_edited_as_the_page_shows_adds_a_synonym(store, tmp_path):
    (tmp_path / "new.csv").write_text(re.findall(r"```csv\n(.*?)```", PAGE, re.DOTALL)[-1])
    assert store.import_file(tmp_path / "new.csv").changes[0].after == Value("suite", ("penthouse",))


def test_every_kind_of_finding_is_on_the_page():
    assert [kind for kind in KINDS if f"| `{kind}` |" not in PAGE] == []
