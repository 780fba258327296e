from dataclasses import replace

import pytest


def test_a_slot_attends_most_to_the_word_that_gives_its_value(say):
    attention = say(user="a vietnamese restaurant in the north", attention=True).attention
    words = [word.text for word in attention.words]
    assert words == ["a", "vietnamese", "restaurant", "in", "the", "north"]
    for slot, word in {"restaurant-food": "vietnamese", "restaurant-area": "north"}.items():
        weights = attention.slots[slot]
        assert words[weights.index(max(weights))] == word
    # Slots compete for a word, so its weights come to at most 1, before rounding.
    assert all(0 <= sum(column) < 1.02 for column in zip(*attention.slots.values(), strict=True))


def test_words_are_whole_and_placed_in_their_own_messages(say):
    texts = ["Hello 👋", "Which restaurant?", "🍜 Zzyzxington's"]
    words = say(system=texts[:2], user=texts[2], attention=True).attention.words
    assert [word.text for word in words] == [
        "Hello",
        "👋",
        "Which",
        "restaurant",
        "?",
        "🍜",
        "Zzyzxington",
        "'",
        "s",
    ]
    assert all(texts[word.turn][word.start : word.end] == word.text for word in words)


@pytest.mark.parametrize("user", ["a table for four", ""])
def test_asking_for_attention_changes_nothing_else(say, user):
    plain, asked = say(user=user), say(user=user, attention=True)
    assert "attention" not in plain.to_dict()
    assert set(asked.to_dict()["attention"]) == {"words", "slots"}
    assert replace(asked, attention=None) == plain
