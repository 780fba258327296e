"""Tracking logs on Ray Data. The driver reads and writes them, and sends workers all else that they need."""

import logging
import os
import pickle
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

import ray
import ray.data

from ontology_store import OntologyStore
from ontology_store.encoder import FILES, default_encoder
from ontology_store.sql.batching import batches
from ontology_store.sql.database import Head
from tracker.integrations.logs import Item, Outcome, in_chunks, track_chunk
from tracker.integrations.ray_cluster import ClusterError, cause_of
from tracker.integrations.ray_files import Parcel, sent
from tracker.integrations.store_copy import copy_store
from tracker.models.description import SHIPPED
from tracker.models.loading import encoder_of, load_model
from tracker.tracker import Pinned, Tracker

_STORE, _MODEL, _ENCODER = "dst.db", "model", "encoder"
# Logs go out in rounds, which bounds the driver's memory. Cores idle only during a round's last chunks.
_CHUNKS_A_CORE = 16


@dataclass(frozen=True, slots=True)
class Job:
    db: str | None
    """The store's path or URL, which only the driver opens. None for the starter ontology."""
    head: Head
    """The revision to track against: `store.snapshot().contents.head`."""
    model: str | None = None
    min_confidence: float = 0


def track_on_ray(job: Job, items: Iterable[Item]) -> Generator[Outcome, None, None]:
    """What `track_here` gives, in the same order, from the cluster that this process has joined."""
    _configure()
    try:
        with _packed(job) as parcel:
            cores = max(1, int(ray.cluster_resources().get("CPU", 0)))
            for chunks in batches(in_chunks(items), _CHUNKS_A_CORE * cores):
                yield from _track_round(parcel, job.min_confidence, chunks)
    except (ray.exceptions.RayError, ray.data.exceptions.SystemException) as error:
        raise ClusterError(
            f"The cluster failed: {cause_of(error)} "
            "Check that each node has this version of dst, and room in its memory and temporary folder."
        ) from error


def _configure() -> None:
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)


@contextmanager
def _packed(job: Job) -> Iterator[Parcel]:
    """The model goes too, even the shipped one, so that no node tracks with other weights."""
    files = {f"{_ENCODER}/{name}": default_encoder().folder / name for name in FILES}
    files |= {f"{_MODEL}/{f.name}": f for f in Path(job.model or SHIPPED).iterdir() if f.is_file()}
    with TemporaryDirectory(prefix="dst-store-") as folder:
        if job.db is not None:
            copy_store(job.db, job.head, Path(folder, _STORE))
        files |= {f.relative_to(folder).as_posix(): f for f in Path(folder).rglob("*") if f.is_file()}
        with sent(files) as parcel:
            yield parcel


def _track_round(parcel: Parcel, min_confidence: float, chunks: Sequence[list[Item]]) -> Iterator[Outcome]:
    rows = [{"pickled": pickle.dumps(chunk)} for chunk in chunks]
    dataset = ray.data.from_items(rows, override_num_blocks=len(rows))
    tracked = dataset.map(lambda row: _track_row(row, parcel, min_confidence), num_cpus=1)
    for row in tracked.iter_rows():
        yield from pickle.loads(row["pickled"])


def _track_row(row: dict[str, bytes], parcel: Parcel, min_confidence: float) -> dict[str, bytes]:
    outcomes = track_chunk(_tracker(parcel, min_confidence), pickle.loads(row["pickled"]))
    return {"pickled": pickle.dumps(list(outcomes))}


@lru_cache(maxsize=1)
def _tracker(parcel: Parcel, min_confidence: float) -> Tracker:
    """Ray keeps a worker's process from task to task, so this outlasts a round, as an actor would not."""
    folder = parcel.unpacked()
    os.environ["DST_ENCODER"] = str(folder / _ENCODER)
    default_encoder.cache_clear()
    file, encoder = folder / _STORE, encoder_of(folder / _MODEL)
    store = (
        OntologyStore(file, create=False, encoder=encoder)
        if file.exists()
        else OntologyStore.starter(encoder)
    )
    return Tracker(Pinned(store.snapshot()), load_model(folder / _MODEL, threads=1), min_confidence)
