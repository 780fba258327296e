"""The training loop, on one process or several.

A batch's matrices are too small for torch's threads, and its features are Python. So on a CPU each process
takes whole steps, and updates the shared weights without waiting for the others (Hogwild).
"""

import multiprocessing
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.sharedctypes import Synchronized
from pathlib import Path

import torch

from ontology_store.errors import ModelError
from tracker.training.course import Course
from tracker.training.learner import Learner, Step
from tracker.training.settings import Settings

# Each process makes its own batches, so this must survive pickling.
OpenCourse = Callable[[], Course]

_CHECKPOINT_SECONDS = 60


def _steps(taken: "Synchronized[int]", total: int) -> Iterator[int]:
    """Each step goes to whichever process is free first."""
    while True:
        with taken.get_lock():
            step, taken.value = taken.value, taken.value + 1
        if step >= total:
            return
        yield step


def _assist(
    network: torch.nn.Module,
    open_course: OpenCourse,
    settings: Settings,
    data: str,
    checkpoint: Path,
    taken: "Synchronized[int]",
) -> None:
    torch.set_num_threads(1)
    course = open_course()
    course.network = network
    learner = Learner(course, settings, data)
    learner.resume(checkpoint, weights=False)
    parent = multiprocessing.parent_process()
    for step in _steps(taken, settings.steps):
        # A parent that was killed has had no chance to stop this process.
        if not (parent and parent.is_alive()):
            return
        learner.learn(step)


@contextmanager
def _assisted(
    learner: Learner, open_course: OpenCourse, checkpoint: Path, first: int
) -> Iterator[Iterator[int]]:
    """This process's steps, while the other processes take the rest."""
    network, settings, threads = learner.network, learner.settings, torch.get_num_threads()
    if settings.processes == 1 or not next(network.parameters()).is_cpu:
        yield iter(range(first, settings.steps))
        return
    spawn = multiprocessing.get_context("spawn")
    taken = spawn.Value("i", first)
    job = (network.share_memory(), open_course, settings, learner.data, checkpoint, taken)
    others = [spawn.Process(target=_assist, args=job, daemon=True) for _ in range(settings.processes - 1)]
    torch.set_num_threads(1)
    try:
        for process in others:
            process.start()
        yield _steps(taken, settings.steps)
        for process in others:
            process.join()
    finally:
        torch.set_num_threads(threads)
        for process in filter(lambda process: process.is_alive(), others):
            process.terminate()
    if any(process.exitcode for process in others):
        raise ModelError("A training process failed. Run the same command again to resume.")


def fit(learner: Learner, open_course: OpenCourse, checkpoint: Path, report: Callable[[Step], None]) -> None:
    saved_at = time.monotonic()
    with _assisted(learner, open_course, checkpoint, learner.resume(checkpoint)) as steps:
        for step in steps:
            result = learner.learn(step)
            if time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
                learner.save(checkpoint, result.done)
                saved_at = time.monotonic()
            report(result)
    learner.save(checkpoint, learner.settings.steps)
