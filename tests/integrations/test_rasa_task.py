from benchmarks.speed.rasa_task import rasa_task
from ontology_store.schema import Domain, Ontology, Slot, Value
from tracker.dialogue import Corpus, Dialogue, Message


def test_a_corpus_becomes_examples_lookups_and_turns():
    places = (Value("ely", ("ely station",)),)
    slots = tuple(Slot("train", name, values=places) for name in ("departure", "destination"))
    state = {"train-departure": "ely", "train-day": "monday"}
    turns = (
        Message("user", "surely from Ely, please", state=state),
        Message("system", "Anything else?"),
        Message("user", "no, just ely", state=state),
    )
    corpus = Corpus(Ontology((Domain("train", slots=slots),)), (Dialogue(turns),))
    task = rasa_task(corpus, corpus.dialogues)
    assert [(example["intent"], example["entities"]) for example in task["examples"]] == [
        ("train", [{"start": 12, "end": 15, "value": "ely", "entity": "train-departure"}]),
        ("other", []),
    ]
    assert task["lookups"] == {slot.id: ["ely", "ely station"] for slot in slots}
    assert task["turns"] == ["surely from Ely, please", "no, just ely"]
    assert rasa_task(corpus, (), ["Oslo"])["lookups"] == {"train-departure": ["Oslo"]}
