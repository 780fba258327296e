import json
import multiprocessing
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from ontology_store.errors import InvalidInputError
from ontology_store.schema import Domain, Ontology, Slot, Value
from tracker import load_model
from tracker.corpora import read_corpus
from tracker.dialogue import Corpus
from tracker.models.description import WEIGHTS
from tracker.parsing import parse_dialogue
from tracker.training import loop
from tracker.training.fine_tuning import fine_tune
from tracker.training.hybrid.export import load_network
from tracker.training.recipe import read_recipe
from tracker.training.run import CHECKPOINT, Job, train_recipe

ROOT = Path(__file__).parents[2]
CORPUS = '[[corpora]]\nformat = "written"\nfolder = "small"\nshare = 1\n'


@pytest.fixture
def recipe(tmp_path):
    (tmp_path / "recipe.toml").write_text(f"steps = 4\nbatch = 3\n{CORPUS}")
    return tmp_path / "recipe.toml"


def test_a_stopped_run_resumes_and_ends_with_the_same_weights(recipe, corpora, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", -1)
    whole, parted, steps = tmp_path / "whole", tmp_path / "parted", []

    def stop(step):
        if step.done == 2:
            raise KeyboardInterrupt

    train_recipe(recipe, corpora, Job(whole))
    with pytest.raises(KeyboardInterrupt):
        train_recipe(recipe, corpora, Job(parted, report=stop))
    with pytest.raises(InvalidInputError, match="other data or settings"):
        train_recipe(recipe, corpora, Job(parted, settings={"steps": 5}))
    train_recipe(recipe, corpora, Job(parted, report=lambda step: steps.append(step.done)))
    assert steps == [3, 4]
    assert (whole / WEIGHTS).read_bytes() == (parted / WEIGHTS).read_bytes()
    assert not (parted / CHECKPOINT).exists()
    assert load_model(parted) is not load_model()
    with pytest.raises(InvalidInputError, match="already holds a model"):
        train_recipe(recipe, corpora, Job(whole))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("steps = ", "Cannot read the recipe"),
        (f"steps = 0\n{CORPUS}", "steps"),
        (f"steps = 1\nstpes = 1\n{CORPUS}", "stpes"),
        (f"steps = 1\n{CORPUS.replace('small', 'absent')}", "absent"),
    ],
)
def test_a_bad_recipe_names_its_fault(recipe, corpora, tmp_path, text, cause):
    recipe.write_text(text)
    with pytest.raises(InvalidInputError, match=cause):
        train_recipe(recipe, corpora, Job(tmp_path / "out"))
    assert not (tmp_path / "out").exists()


def test_a_device_that_is_not_there(recipe, corpora, tmp_path):
    with pytest.raises(InvalidInputError, match="--device cpu"):
        train_recipe(recipe, corpora, Job(tmp_path / "out", device="cuda:99"))


def test_the_shipped_recipe_trains_on_no_development_domain():
    folders = [item.folder.name for item in read_recipe(ROOT / "recipes" / "default.toml").corpora]
    assert "written" in folders
    assert not {"cases", "yardstick"} & set(folders)
    trained, everyday, held_out = (
        {domain.name for domain in read_corpus("written", ROOT / "data" / name).ontology.domains}
        for name in ("written", "written/everyday", "yardstick")
    )
    held_out |= {
        domain["name"] for domain in json.loads((ROOT / "data/cases/ontology.json").read_bytes())["domains"]
    }
    assert not (trained | everyday) & held_out


def test_fine_tuning_learns_a_trades_own_words_from_states_alone(tmp_path):
    grades = Slot("yard", "grade", "categorical", values=(Value("alpha"), Value("beta"), Value("gamma")))
    ontology = Ontology((Domain("yard", slots=(grades, Slot("yard", "bins", "number"))),))
    dialogues = [
        parse_dialogue(
            [
                {
                    "speaker": "user",
                    "text": f"{n} bins, {jargon}",
                    "state": {"yard-bins": n, "yard-grade": grade},
                }
            ],
            labels=True,
        )
        for n in range(2, 12)
        for jargon, grade in (("shiny side up", "beta"), ("the Monday special", "gamma"))
    ]
    gain = fine_tune(Corpus(ontology, dialogues), Job(tmp_path / "out", settings={"steps": 40}))
    assert gain.after.dialogues == 4
    assert gain.before.joint_goal_accuracy < gain.after.joint_goal_accuracy == 1
    with pytest.raises(InvalidInputError, match="at least 5 dialogues"):
        fine_tune(Corpus(ontology, dialogues[:3]), Job(tmp_path / "other"))


def test_a_second_process_takes_steps_on_the_same_weights(recipe, corpora, stage, tmp_path):
    recipe.write_text(f"steps = 6\nbatch = 3\nprocesses = 2\n{CORPUS}")
    steps = []

    def wait_for_the_other(step):
        steps.append(step.done)
        for process in multiprocessing.active_children():
            process.join()

    train_recipe(recipe, corpora, Job(tmp_path / "two", report=wait_for_the_other))
    assert steps == [1]
    recipe.write_text(f"steps = 6\nbatch = 3\n{CORPUS}")
    train_recipe(recipe, corpora, Job(tmp_path / "one"))
    torch.manual_seed(0)
    start = load_network(stage, None).state_dict()["read.mix.weight"]
    one, two = (load_file(tmp_path / name / WEIGHTS)["read.mix.weight"] - start for name in ("one", "two"))
    assert torch.cosine_similarity(one.flatten(), two.flatten(), 0) > 0.7
