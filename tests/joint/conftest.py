from random import Random

import pytest

from ontology_store import OntologyStore
from ontology_store.schema import Domain, Intent, Ontology, Slot, Value
from tracker import Tracker
from tracker.dialogue import Corpus
from tracker.models.loading import load_model
from tracker.parsing import parse_dialogue
from tracker.training.course import Portion
from tracker.training.run import Job, train

DRINKS = ["tea", "coffee", "cocoa", "apple juice", "milk", "iced water"]
SIZES = ["small", "large"]
ONTOLOGY = Ontology(
    (
        Domain(
            "cafe",
            slots=(
                Slot("cafe", "drink", values=tuple(map(Value, DRINKS))),
                Slot("cafe", "size", "categorical", values=(Value("small"), Value("large", ("big",)))),
                Slot("cafe", "cups", "number"),
            ),
            intents=(Intent("cafe", "order"),),
        ),
    )
)


def _dialogue(random):
    """Its only labels are states, intents and acts, so the tags must be worked out."""
    state, turns = {}, []

    def exchange(acts, text, act, **values):
        state.update({f"cafe-{slot}": value for slot, value in values.items()})
        turns.append({"speaker": "system", "text": "", "acts": acts})
        turns.append(
            {"speaker": "user", "text": text, "state": dict(state), "acts": [act], "intent": "cafe-order"}
        )

    for _ in range(random.randint(2, 4)):
        drink, size = random.choice(DRINKS), random.choice(SIZES)
        suggest = [{"act": "suggest", "slot": "cafe-drink", "value": drink}]
        ask = [{"act": "request", "slot": "cafe-size"}]
        acts, text, act, values = random.choice(
            [
                ([], f"i want {drink} please", "inform", {"drink": drink}),
                (ask, f"make it {size}", "inform", {"size": size}),
                (ask, "i do not mind", "inform", {"size": "dontcare"}),
                (suggest, "yes", "affirm", {"drink": drink}),
                (suggest, "no", "negate", {}),
                ([], "thanks", "thank", {}),
            ]
        )
        exchange(acts, text, act, **values)
    return parse_dialogue(turns, labels=True)


@pytest.fixture(scope="session")
def cafe():
    random = Random(0)
    return Corpus(ONTOLOGY, tuple(_dialogue(random) for _ in range(200)))


@pytest.fixture(scope="session")
def trained(cafe, tmp_path_factory):
    folder = tmp_path_factory.mktemp("joint")
    settings = {"architecture": "joint", "steps": 350, "rate": 0.02, "model.size": 24}
    train([Portion(cafe)], Job(folder, settings=settings))
    return folder


@pytest.fixture(scope="session")
def model(trained):
    return load_model(trained)


@pytest.fixture
def menu():
    with OntologyStore(":memory:") as store:
        store.import_ontology(ONTOLOGY)
        yield store


@pytest.fixture
def tracker(menu, model):
    return Tracker(menu, model)
