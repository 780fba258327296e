import pytest

from ontology_store.encoder import default_encoder
from ontology_store.lookup import Form
from ontology_store.memory import MemorySnapshot
from ontology_store.schema import Value
from tracker.context import Context
from tracker.dialogue import ExtraValues
from tracker.scope import ScopedSnapshot, with_values


@pytest.fixture
def encoded():
    return []


@pytest.fixture
def ontology(shop, encoded):
    return MemorySnapshot(shop, lambda texts: encoded.extend(texts) or default_encoder().encode(texts))


def own(ontology, only=False):
    return with_values(ontology, Context(values={"shop-fruit": ExtraValues((Value("lemon"),), only)}))


@pytest.mark.parametrize(("only", "keys"), [(False, {"lemon", "cherry"}), (True, {"lemon"})])
def test_a_dialogues_values_are_among_the_lists_that_hold_a_key(ontology, only, keys):
    found = own(ontology, only).lists_with(["lemon", "cherry", "fig"])
    assert {slot: set(forms) for slot, forms in found.items()} == {"shop-fruit": keys, "shop-extra": keys}


def test_domains_out_of_scope_hold_no_key(ontology):
    assert ScopedSnapshot(ontology, [], {}).lists_with(["cherry"]) == {}


def test_the_next_turn_gets_the_same_list(ontology):
    assert own(ontology).values("shop-fruit") is own(ontology).values("shop-fruit")


def test_only_a_search_by_meaning_of_the_whole_list_encodes_them(ontology, encoded):
    values, (sour,) = own(ontology).values("shop-fruit"), ontology.vectors(["sour citrus"])
    assert values.near_spelling(["lemmon"])["lemmon"][0] == Form("lemon", "lemon")
    assert len(values.encoded.nearest(sour, 9)) == 3
    assert "lemon" not in encoded
    assert values.nearest(sour, 1) == [Form("lemon", "lemon")]
