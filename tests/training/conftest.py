import shutil
from pathlib import Path

import pytest

from ontology_store.encoder import default_encoder
from tracker.corpora import read_corpus
from tracker.models.hybrid.scene import Stage
from tracker.training.hybrid.sampling import Source

DATA = Path(__file__).parents[2] / "data"


@pytest.fixture(scope="session")
def stage():
    return Stage(default_encoder())


@pytest.fixture(scope="session")
def corpora(tmp_path_factory):
    """A folder of corpora that holds one small written one."""
    folder = tmp_path_factory.mktemp("corpora")
    (folder / "small").mkdir()
    shutil.copy(DATA / "written" / "life-2.txt", folder / "small")
    return folder


@pytest.fixture(scope="session")
def source(stage, corpora):
    return Source(stage, read_corpus("written", corpora / "small"), 1, 0.3)
