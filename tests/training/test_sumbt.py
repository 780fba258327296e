import json
import shutil
from itertools import product

import numpy as np
import pytest
import torch
from transformers import AutoTokenizer, DistilBertConfig, DistilBertModel

from ontology_store import OntologyStore
from ontology_store.encoder import default_encoder
from ontology_store.errors import InvalidInputError, ModelError
from ontology_store.schema import Domain, Ontology, Slot, Value
from tracker import Tracker, encoder_of, load_model
from tracker.dialogue import Corpus, Dialogue, Message
from tracker.models.sumbt.network import Network
from tracker.models.sumbt.options import Trained, read_options
from tracker.models.sumbt.value_encoder import TorchEncoder
from tracker.training.course import Portion, epoch_batch
from tracker.training.run import Job, train

WOODS = ("oak", "pine", "birch", "walnut")
SLOTS = (
    Slot("yard", "wood", "categorical", values=tuple(map(Value, WOODS))),
    Slot("yard", "planks", "number"),
    Slot("yard", "extras", "categorical", multiple=True, values=(Value("glue"), Value("nails"))),
)
ONTOLOGY = Ontology((Domain("yard", slots=SLOTS),))
EXTRAS = {"thanks": [], "add glue": ["glue"], "add glue and nails": ["glue", "nails"]}


def order(wood, planks, last):
    first = {"yard-wood": wood}
    second = {**first, "yard-planks": planks}
    return Dialogue(
        (
            Message("user", f"i want {wood}", state=first),
            Message("system", "how many"),
            Message("user", planks, state=second),
            Message("user", last, state=second | ({"yard-extras": EXTRAS[last]} if EXTRAS[last] else {})),
        )
    )


CORPUS = Corpus(ONTOLOGY, tuple(order(*parts) for parts in product(WOODS, ("2", "9"), EXTRAS)))


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """Another kind of encoder than the usual, with no sides and no pooler."""
    folder = tmp_path_factory.mktemp("tiny")
    torch.manual_seed(0)
    DistilBertModel(DistilBertConfig(dim=32, hidden_dim=32, n_layers=1, n_heads=2)).save_pretrained(folder)
    AutoTokenizer.from_pretrained(default_encoder().folder).save_pretrained(folder)
    return str(folder)


def trained(out, steps=120, start=None, **options):
    settings = {"architecture": "sumbt", "steps": steps, "batch": 6, "rate": 1e-2, "encoder_rate": 3e-3}
    train([Portion(CORPUS)], Job(out, start, settings={**settings, "model": {"dropout": 0, **options}}))
    return out


@pytest.fixture(scope="module")
def model(tiny, tmp_path_factory):
    return trained(tmp_path_factory.mktemp("model"), 200, encoder=tiny, hidden=48)


def store_for(model):
    store = OntologyStore(":memory:", encoder=encoder_of(model))
    store.import_ontology(ONTOLOGY)
    return store


def states(tracker, dialogues):
    return [[turn.state for turn in result.turns] for result in tracker.track(dialogues)]


def labels(dialogues):
    return [[m.state for m in dialogue.turns if m.speaker == "user"] for dialogue in dialogues]


def test_it_learns_listed_values_numbers_and_lists(model):
    assert states(Tracker(store_for(model), model), CORPUS.dialogues) == labels(CORPUS.dialogues)


@pytest.mark.parametrize(
    "options",
    [
        {"cell": "lstm", "distance": "cosine"},
        {"variant": "slot_dependent"},
        {"variant": "rnn", "pooling": "cls"},
        {"variant": "rnn_ontology"},
    ],
    ids=str,
)
def test_each_variant_learns(tiny, tmp_path, options):
    folder = trained(tmp_path, encoder=tiny, hidden=48, **options)
    found = states(Tracker(store_for(folder), folder), CORPUS.dialogues)
    assert [turns[1] for turns in found] == [turns[1] for turns in labels(CORPUS.dialogues)]


def test_turn_by_turn_through_json_is_the_same_as_a_batch(model):
    tracker, context = Tracker(store_for(model), model), None
    batch = tracker.track(CORPUS.dialogues)[-1].turns
    said = [(None, "i want walnut"), ("how many", "9"), (None, "add glue and nails")]
    for (system, user), expected in zip(said, batch, strict=True):
        turn = tracker.update(context, system=system, user=user)
        context = json.loads(json.dumps(turn.context))
        assert turn.state == expected.state
        assert context["memory"]["yard-wood"] == pytest.approx(
            expected.context["memory"]["yard-wood"], abs=1e-4
        )


def test_an_edit_of_the_store_changes_what_it_can_name(model):
    store = store_for(model)
    tracker = Tracker(store, model)
    store.remove_value("yard-wood", "oak")
    assert tracker.update(user="i want oak").state.get("yard-wood") != "oak"
    store.add_value("yard-wood", "quercus", synonyms=["oak"])
    assert tracker.update(user="i want oak").state == {"yard-wood": "quercus"}
    store.add_slot("yard-finish", type="categorical")
    assert "yard-finish" in tracker.update(user="i want oak", attention=True).attention.slots


def test_what_a_bot_writes_or_clears_stays(model):
    tracker = Tracker(store_for(model), model)
    first = tracker.update(user="i want oak").context
    written = tracker.update(first, system="how many", user="2", set={"yard-extras": ["nails"]})
    assert tracker.update(written.context, user="thanks").state["yard-extras"] == ["nails"]
    second = tracker.update(first, system="how many", user="2").context
    third = tracker.update(second, user="add glue").context
    assert "yard-extras" not in tracker.update(third, user="thanks", clear=["yard-extras"]).state


def test_a_damaged_memory_starts_the_recurrence_again(model):
    tracker = Tracker(store_for(model), model)
    context = dict(tracker.update(user="i want oak").context)
    damaged = {slot: [*memory[:2], *[1e300] * 48] for slot, memory in context["memory"].items()}
    found, fresh = (tracker.update({**context, "memory": memory}, user="2") for memory in (damaged, {}))
    assert (found.to_dict(), found.context) == (fresh.to_dict(), fresh.context)


def test_a_long_turn_is_read_whole(model):
    turn = Tracker(store_for(model), model).update(user="thanks " * 600 + "oak", attention=True)
    assert [word.text for word in turn.attention.words[-2:]] == ["thanks", "oak"]
    assert 0.9 < sum(turn.attention.slots["yard-wood"]) < 1.001


def test_equation_6_by_hand(tiny):
    values, output = torch.eye(4)[:2], torch.tensor([[2.0, 0, 0, 0]])
    logits = {
        distance: Network(Trained(encoder=tiny, distance=distance, labels={}))
        .logits(output, values)[0]
        .tolist()
        for distance in ("euclidean", "cosine")
    }
    assert logits == {"euclidean": pytest.approx([0, -(8**0.5)]), "cosine": pytest.approx([2, 0])}


def test_the_torch_encoder_agrees_with_the_stores_own():
    usual, texts = default_encoder(), ["a long table by the window", "oak"]
    mean, cls = (TorchEncoder(str(usual.folder), pooling) for pooling in ("mean", "cls"))
    assert np.allclose(mean.encode(texts), usual.encode(texts), atol=2e-3)
    assert not np.allclose(cls.encode(texts), usual.encode(texts), atol=2e-2)
    assert len({mean.fingerprint, cls.fingerprint, usual.fingerprint}) == 3


def test_by_default_it_uses_the_stores_own_vectors(tmp_path):
    folder = trained(tmp_path, 2)
    assert encoder_of(folder) is default_encoder()
    assert read_options(folder).labels["yard-planks"] == (("2",), ("9",))
    assert "taxi-departure" in Tracker(OntologyStore.starter(), folder).update(user="hi").context["memory"]


def test_a_store_with_another_encoder_is_refused(model):
    with pytest.raises(ModelError, match="encoder_of"):
        Tracker(OntologyStore.starter(), model).update(user="hello")


def test_going_on_from_a_model_keeps_what_it_learnt(model, tmp_path):
    folder = trained(tmp_path / "more", 1, model)
    assert states(Tracker(store_for(folder), folder), CORPUS.dialogues[:1])[0][0] == {"yard-wood": "oak"}
    with pytest.raises(InvalidInputError, match="other options"):
        trained(tmp_path / "other", 1, model, hidden=8)


@pytest.mark.parametrize("name", ["weights.safetensors", "config.json", "tokenizer.json"])
def test_a_damaged_file_is_an_error(model, tmp_path, name):
    shutil.copytree(model, tmp_path / "copy")
    (tmp_path / "copy" / name).write_text("{")
    with pytest.raises(ModelError):
        load_model(tmp_path / "copy")


def test_code_in_a_models_folder_is_not_run(model, tmp_path):
    folder = shutil.copytree(model, tmp_path / "copy")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config", "AutoModel": "own.Model"}}
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(ModelError):
        load_model(folder)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"cel": "gru"}, "model.cell"), ({"cell": "rnn"}, "'gru' or 'lstm'"), ({"heads": 5}, "must divide")],
)
def test_a_bad_option_is_named(tiny, tmp_path, options, cause):
    with pytest.raises(InvalidInputError, match=cause):
        trained(tmp_path, encoder=tiny, **options)


def test_an_epoch_takes_each_item_once():
    first, second = (
        [n for step in steps for n in epoch_batch(12, 4, step, 0)] for steps in ((0, 1, 2), (3, 4, 5))
    )
    assert sorted(first) == sorted(second) == list(range(12))
    assert first != second


def test_a_remembered_label_that_is_listed_later_counts_once(model, tmp_path):
    folder = shutil.copytree(model, tmp_path / "copy")
    description = json.loads((folder / "model.json").read_bytes())
    description["options"]["labels"]["yard-wood"] = [["oak"]]
    (folder / "model.json").write_text(json.dumps(description))
    (change,) = Tracker(store_for(folder), folder).update(user="i want oak").changes
    assert (change.value, change.confidence > 0.6) == ("oak", True)
