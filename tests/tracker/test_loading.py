import json
import os
import shutil
import socket
import subprocess
import sys

import pytest

from ontology_store.encoder import Encoder
from ontology_store.errors import ModelError
from tracker import load_model
from tracker.models.description import DESCRIPTION, SHIPPED, WEIGHTS


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(SHIPPED, tmp_path / "model")


def test_trackers_share_the_shipped_model():
    assert load_model() is load_model()


def test_a_folder_with_no_model(tmp_path):
    with pytest.raises(ModelError, match="No model in"):
        load_model(tmp_path)


@pytest.mark.parametrize("name", [DESCRIPTION, WEIGHTS, "read.onnx"])
def test_a_damaged_model(copy, name):
    (copy / name).write_bytes((copy / name).read_bytes()[:50])
    with pytest.raises(ModelError, match="damaged"):
        load_model(copy)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"format": 99}, "newer version"),
        ({"encoder_fingerprint": "0"}, "trained with the encoder"),
        ({"pooling": "cls"}, "trained with the encoder"),
    ],
)
def test_a_model_that_does_not_fit_is_refused(copy, edit, cause):
    (copy / DESCRIPTION).write_text(json.dumps(json.loads((copy / DESCRIPTION).read_text()) | edit))
    with pytest.raises(ModelError, match=cause):
        load_model(copy)


def test_an_encoder_folder_that_lacks_files(tmp_path):
    with pytest.raises(ModelError, match=r"lacks config\.json"):
        Encoder(tmp_path).encode(["korean"])


def test_an_unreachable_hub_gets_a_short_error_and_leaves_no_store(tmp_path):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        hub = f"http://127.0.0.1:{unanswered.getsockname()[1]}"
        environment = {
            **os.environ,
            "HF_ENDPOINT": hub,
            "HF_HUB_CACHE": str(tmp_path / "cache"),
            "DST_ENCODER": "",
        }
        command = [sys.executable, "-m", "cli.main", "ontology", "add-value", "restaurant-food", "korean"]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 1
    assert "DST_ENCODER" in done.stderr
    assert len(done.stderr.splitlines()) <= 2
    assert not (tmp_path / "dst.db").exists()
