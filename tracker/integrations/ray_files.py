"""Files for workers that share no disk with the driver. They travel through Ray's object store."""

import secrets
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import gettempdir

import ray
from filelock import FileLock
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

_PIECE = 32 << 20
# A node that has gone must not keep the job from ending.
_CLEARING_SECONDS = 30


@dataclass(frozen=True, slots=True)
class Parcel:
    name: str
    files: Mapping[str, Sequence["ray.ObjectRef[bytes]"]]

    def __hash__(self) -> int:
        return hash(self.name)

    def unpacked(self) -> Path:
        """A node's first worker to ask writes the files, and its others wait and share them."""
        (home := self._home()).mkdir(mode=0o700, exist_ok=True)
        folder, partly = home / "files", home / "partly"
        with FileLock(home / "lock"):
            if not folder.exists():
                for name, pieces in self.files.items():
                    (partly / name).parent.mkdir(parents=True, exist_ok=True)
                    with (partly / name).open("wb") as file:
                        file.writelines(ray.get(piece) for piece in pieces)
                partly.rename(folder)
        return folder

    def clear(self) -> None:
        shutil.rmtree(self._home(), ignore_errors=True)

    def _home(self) -> Path:
        return Path(gettempdir(), f"dst-job-{self.name}")


@contextmanager
def sent(files: Mapping[str, Path]) -> Iterator[Parcel]:
    """The files under these relative names. Afterwards they are deleted from every node."""
    parcel = Parcel(secrets.token_hex(16), {name: _pieces(file) for name, file in files.items()})
    try:
        yield parcel
    finally:
        clear = ray.remote(num_cpus=0)(_clear)
        nodes = [node["NodeID"] for node in ray.nodes() if node["Alive"]]  # type: ignore[no-untyped-call]
        tasks = [
            clear.options(scheduling_strategy=NodeAffinitySchedulingStrategy(node, soft=True)).remote(parcel)
            for node in nodes
        ]
        ray.wait(tasks, num_returns=len(tasks), timeout=_CLEARING_SECONDS)


def _clear(parcel: Parcel) -> None:
    parcel.clear()


def _pieces(file: Path) -> list["ray.ObjectRef[bytes]"]:
    with file.open("rb") as stream:
        return [ray.put(piece) for piece in iter(partial(stream.read, _PIECE), b"")]
