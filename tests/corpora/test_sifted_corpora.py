import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontology_store.schema import Slot
from tracker.corpora import read_corpus
from tracker.corpora.hwu.schema import SKILLS
from tracker.corpora.multidogo.schema import HELD_OUT, TRAINING
from tracker.corpora.sifting import WordHabits, mostly_with_values, varied
from tracker.corpora.single_turns import labelled_turn
from tracker.dialogue import Act

CITY = Slot("trip", "city")


def turn(text, value=None):
    return labelled_turn(text, [(CITY, text.index(value), text.index(value) + len(value))] if value else [])


def test_a_turn_that_labels_a_word_unlike_the_others_is_found():
    sound = [turn("go to Oslo", "Oslo"), turn("to Oslo please", "Oslo"), turn("I want to go")]
    overlooked, swept_in = turn("fly to Oslo"), turn("go to Bern", "to Bern")
    habits = WordHabits([*sound, overlooked, swept_in])
    assert [t for t in (*sound, overlooked, swept_in) if habits.agree_with(t)] == sound


def test_repeats_and_turns_of_one_pattern_are_thinned():
    alike = [turn(f"to city{n}", f"city{n}") for n in range(20)]
    assert varied([turn("hello"), turn("Hello"), *alike]) == [turn("hello"), *alike[:8]]


@settings(derandomize=True)
@given(st.lists(st.booleans()))
def test_thinning_keeps_every_value_and_half_as_many_empty_turns(has_value):
    kept = mostly_with_values([turn("to Oslo", "Oslo" if has else None) for has in has_value])
    values = sum(has_value)
    assert sum(bool(t.state) for t in kept) == values
    assert sum(not t.state for t in kept) == min(len(has_value) - values, (values + 1) // 2)


def hwu_turns(folder, intent, *annotated):
    (folder / "trainset").mkdir()
    for name in (name for skill in SKILLS.values() for name in skill.intents):
        rows = ["answer_annotation", *(annotated if name == intent else ())]
        (folder / f"trainset/{name}.csv").write_text("\n".join(rows))
    return [dialogue.turns[0] for dialogue in read_corpus("hwu", folder).dialogues]


def test_hwu_gives_places_their_roles_and_cuts_articles(tmp_path):
    [taxi] = hwu_turns(
        tmp_path,
        "transport_taxi",
        "a [transport_type : cab] from [place_name : leith] to [place_name : the zoo] [time : at six pm]",
    )
    assert taxi.text == "a cab from leith to the zoo at six pm"
    assert taxi.state == {"journey-origin": "leith", "journey-destination": "zoo", "journey-time": "six pm"}
    assert [taxi.text[m.start : m.end] for m in taxi.mentions] == ["leith", "zoo", "six pm"]
    assert taxi.intent == "journey-transport_taxi"


@pytest.mark.parametrize(
    "unsound",
    [
        "a cab near [place_name : perth]",
        "a cab to [place_name : perth] tomorrow",
        "a cab for next [date : friday]",
        "a cab [date : this week]",
        "a cab at [time : six] in the [timeofday : morning]",
        "a cab to [place_name : my office]",
        "a cab to the [place_name : dentist]",
        "a cab to perth",
    ],
)
def test_hwu_leaves_out_unsound_turns(tmp_path, unsound):
    turns = hwu_turns(tmp_path, "transport_taxi", "a cab to [place_name : leith]", unsound)
    assert [t.text for t in turns] == ["a cab to leith"]


def multidogo(folder, split, domain, *rows):
    for name in (*TRAINING, *HELD_OUT):
        files = folder / "splits_annotated_at_turn_level" / name
        files.mkdir(parents=True)
        lines = [
            "conversationId\tutterance\tslot-labels\tintent",
            *(map("\t".join, rows) if name == domain else ()),
        ]
        for file in {"train", split}:
            (files / f"{file}.tsv").write_text("\n".join(lines))
    return read_corpus("multidogo", folder, split)


def test_multidogo_asks_only_for_values_that_the_turn_does_not_explain(tmp_path):
    corpus = multidogo(
        tmp_path,
        "train",
        "finance",
        ("a", "4523", "ssn", "contentonly"),
        ("b", "ssn 77 81", "O ssn ssn", "contentonly"),
        ("c", "ssn 9001", "O O", "thankyou"),
        ("d", "ssn 1200 5", "O ssn charge_amount", "contentonly"),
        ("e", "transfer money", "O O", "transfermoney"),
        ("e", "ssn 3344", "O ssn", "contentonly"),
    )
    (question, bare), (named,) = (dialogue.turns for dialogue in corpus.dialogues)
    assert (question.text, question.acts) == ("May I have your SSN?", (Act("request", "finance-ssn"),))
    assert (bare.state, named.state) == ({"finance-ssn": "4523"}, {"finance-ssn": "77 81"})
    assert corpus.ontology.slots["finance-ssn"].format == "digits"
    assert not {domain.name for domain in corpus.ontology.domains} & {"insurance", "media"}


def test_multidogo_is_tested_on_other_domains(tmp_path):
    row = ("a", "i want new cable", "O O O service_type", "startserviceintent")
    corpus = multidogo(tmp_path, "test", "media", row)
    [(user,)] = (dialogue.turns for dialogue in corpus.dialogues)
    assert (user.state, user.intent) == ({"media-service": "cable"}, "media-start_service")
    assert [domain.name for domain in corpus.ontology.domains] == ["insurance", "media"]
