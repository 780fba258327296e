from datetime import datetime

import pytest

from ontology_store.encoder import default_encoder
from tracker.context import Context
from tracker.models.base import SYSTEM, Span, Turn
from tracker.models.hybrid.menus import Menu
from tracker.models.hybrid.tokens import Tokens

NUMBERED = "1. Ash, oak and elm, $30, seats 8, at 9 am. "
NUMBERED += "2) Birch, $12, seats 20, at 4 pm. 3. Fir, $18, seats 4, at 1 pm."


def menu(system, user=""):
    turn = Turn(None, Context(), system, user, datetime(2027, 3, 10, 9))
    return Menu(Tokens(turn, default_encoder().tokenizer))


def places(system, *names):
    spans = [Span(SYSTEM, system.index(name), system.index(name) + len(name)) for name in names]
    return [menu(system).place(span, spans) for span in spans]


def test_the_values_of_one_item_share_its_place():
    assert places(NUMBERED, "oak", "elm", "Fir") == [(0, 3), (0, 3), (2, 3)]
    assert places("I have:\n- oak and elm\n- fir", "oak", "elm", "fir") == [(0, 2), (0, 2), (1, 2)]


@pytest.mark.parametrize("system", ["Oak, elm or fir?", "It is on floor 1. Oak, elm or fir?"])
def test_without_a_list_values_are_placed_among_themselves(system):
    assert places(system, "Oak", "elm", "fir") == [(0, 3), (1, 3), (2, 3)]


def test_options_are_ranked_by_price_amount_and_time():
    found = menu(NUMBERED, "the 18 dollar one")
    assert [found.features((n, 3), 0, True)[:4] for n in range(3)] == [
        [1, 0, -1, 0],
        [-1, 1, 1, 0],
        [0, -1, 0, 1],
    ]


def test_figures_that_are_not_one_an_option_rank_nothing():
    assert menu("Oak or elm? Delivery is $5.").features((0, 2), 0, True) == [0] * 5


@pytest.mark.parametrize(
    ("reply", "chosen"),
    [
        ("Option two", [1]),
        ("let's do 3", [2]),
        ("the first and the last", [0, 2]),
        ("the cheapest", [1]),
        ("whichever has the fewest seats", [2]),
        ("the earliest, please", [0]),
        ("the 18 dollar one", [2]),
        ("hmm", []),
    ],
)
def test_what_a_reply_points_at(reply, chosen):
    pointed = [menu(NUMBERED, reply).features((n, 3), 0, True)[-1] for n in range(3)]
    assert pointed == [(1 if n in chosen else -1) if chosen else 0 for n in range(3)]
