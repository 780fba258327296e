from pathlib import Path

from ontology_store.encoder import default_encoder
from ontology_store.memory import MemorySnapshot
from tracker.corpora import read_corpus
from tracker.evaluation import read_labels

DATA = Path(__file__).parents[2] / "data" / "tuning"


def test_the_two_sets_share_a_domain_and_no_dialogue_and_every_label_fits():
    train, test = (read_corpus("written", DATA / name) for name in ("train", "test"))
    assert train.ontology == test.ontology
    assert (len(train.ontology.slots), len(train.dialogues), len(test.dialogues)) == (12, 100, 50)
    dialogues = train.dialogues + test.dialogues
    assert len({tuple(turn.text for turn in dialogue.turns) for dialogue in dialogues}) == 150
    for labelled in read_labels(MemorySnapshot(train.ontology, default_encoder().encode), dialogues):
        assert 3 <= len(labelled.turns) <= 6
        assert not labelled.unfit
