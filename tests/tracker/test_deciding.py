"""From a model's options to changes, on options given by hand."""

from datetime import datetime

import pytest

from tracker.context import Context
from tracker.deciding import decide
from tracker.dialogue import Message
from tracker.exchange import prepare
from tracker.models.base import USER, Named, Option, Span
from tracker.models.hybrid.rivalry import settled
from tracker.values import Resolution


@pytest.mark.parametrize(
    ("slot", "text", "values", "reason"),
    [
        ("restaurant-food", "thai or greek", ["thai", "greek"], "several"),
        ("restaurant-food", "thai, greek or french", ["thai", "greek", "french"], "several"),
        ("restaurant-food", "greek, no wait, thai", ["thai", "greek"], None),
        ("restaurant-people", "4 to 6", ["4", "6"], "range"),
    ],
)
def test_values_joined_as_a_choice_or_a_range_are_rejected(store, slot, text, values, reason):
    ontology = store.snapshot()
    exchange = prepare(ontology, Context(), [Message("user", text)], datetime(2027, 3, 10))
    given = [
        Named(slot, value, Span(USER, text.index(value), text.index(value) + len(value))) for value in values
    ]
    options = [Option("set", 0.6, Resolution(values[0]), given[0].span)]
    outcome = decide(exchange, ontology.slots[slot], options, given, 0)
    assert [(item.reason, list(item.candidates)) for item in outcome.rejected] == [(reason, values)] * bool(
        reason
    )
    assert [change.value for change in outcome.changes] == ([] if reason else values[:1])


@pytest.mark.parametrize(("weaker", "first"), [(0.7, "keep"), (0.97, "set")])
def test_words_go_to_one_slot_unless_both_are_beyond_doubt(store, weaker, first):
    def options(p):
        return [Option("keep", 1 - p), Option("set", p, Resolution("3"), Span(USER, 0, 1))]

    found = settled(store.snapshot().slots, {"hotel-stars": options(weaker), "hotel-people": options(0.99)})
    assert [found[slot][0].op for slot in found] == [first, "set"]
    assert sum(option.p for option in found["hotel-stars"]) == pytest.approx(1)
