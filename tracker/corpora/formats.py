"""The table of corpus formats, and the one place where a bad folder becomes an error."""

import csv
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

from ontology_store.errors import InvalidInputError
from tracker.corpora.convlab import read_convlab
from tracker.corpora.dstc2 import read_dstc2
from tracker.corpora.hwu import read_hwu
from tracker.corpora.multidogo import read_multidogo
from tracker.corpora.multiwoz import read_multiwoz, read_multiwoz_2_0, read_multiwoz_2_4
from tracker.corpora.restaurant8k import read_restaurant8k
from tracker.corpora.sgd import read_sgd
from tracker.corpora.sim import read_sim
from tracker.corpora.snips import read_snips
from tracker.corpora.woz import read_woz
from tracker.corpora.written import read_written
from tracker.dialogue import Corpus

SPLITS = ("train", "dev", "test")

# The readers index straight into the published layout, so any other fails in one of these ways.
_MALFORMED = (csv.Error, zlib.error, AttributeError, BadZipFile, EOFError, LookupError, TypeError, ValueError)
_MULTIWOZ = "schema-2.2.json, 2.1-star/{train,dev,test}.tsv"


@dataclass(frozen=True)
class Format:
    read: Callable[[Path, str], Corpus]
    expects: str
    """What the folder must hold, worded to follow "expected"."""


FORMATS: Mapping[str, Format] = {
    "written": Format(read_written, "*.txt files of written dialogues, in UTF-8"),
    "sgd": Format(read_sgd, "train/, dev/ and test/, each with schema.json and dialogues_*.json"),
    "multiwoz": Format(read_multiwoz, _MULTIWOZ),
    "multiwoz2.4": Format(read_multiwoz_2_4, f"{_MULTIWOZ}, 2.4/mw24_10p_dev.json and 2.4/test_dials.json"),
    "multiwoz2.0": Format(read_multiwoz_2_0, f"{_MULTIWOZ} and 2.0-sumbt/{{dev,test}}.tsv"),
    "woz": Format(read_woz, "ontology_dstc2_en.json and woz_{train,validate,test}_en.json"),
    "sim": Format(read_sim, "{train,dev,test}.json, or sim-R/ and sim-M/ with those"),
    "dstc2": Format(read_dstc2, "ontology_dstc2.json and {train,dev,test}.jsonl.gz"),
    "convlab": Format(read_convlab, "data.zip, or its ontology.json and dialogues.json"),
    "restaurant8k": Format(read_restaurant8k, "train_0.json and test.json"),
    "snips": Format(read_snips, "a folder an intent, with train_INTENT_full.json and validate_INTENT.json"),
    "hwu": Format(read_hwu, "trainset/ and testset/csv/, each with a SCENARIO_INTENT.csv an intent"),
    "multidogo": Format(read_multidogo, "splits_annotated_at_turn_level/DOMAIN/{train,dev,test}.tsv"),
}


def read_corpus(format: str, folder: Path, split: str = "train") -> Corpus:
    """One split of the corpus in `folder`, with the ontology that its labels use."""
    if format not in FORMATS:
        raise InvalidInputError(f'No corpus format "{format}". Choose from: {", ".join(FORMATS)}')
    if split not in SPLITS:
        raise InvalidInputError(f'No split "{split}". Choose from: {", ".join(SPLITS)}')
    with reading(format, folder):
        corpus = FORMATS[format].read(folder, split)
    if not corpus.dialogues:
        raise _unreadable(format, folder, "no dialogues")
    return corpus


@contextmanager
def reading(format: str, folder: Path) -> Iterator[None]:
    """Turns a reader's failure into an error that says what the folder must hold."""
    try:
        yield
    except OSError as error:
        raise _unreadable(format, folder, f"{error.strerror}: {error.filename}") from error
    except _MALFORMED as error:
        raise _unreadable(format, folder, f"{type(error).__name__}: {error}") from error


def _unreadable(format: str, folder: Path, cause: str) -> InvalidInputError:
    return InvalidInputError(
        f"Cannot read a {format} corpus in {folder} ({cause}). Expected {FORMATS[format].expects}"
    )
