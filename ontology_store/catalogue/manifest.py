"""What a segment's folder holds, and whether its files are still as they were written."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self
from zlib import crc32

from ontology_store.files.disk import replace_file
from ontology_store.sql.lists import StoredList

_NAME = "manifest.json"
_CHUNK = 1 << 20


def _checksum(file: Path) -> int:
    total = 0
    with file.open("rb") as stream:
        while chunk := stream.read(_CHUNK):
            total = crc32(chunk, total)
    return total


def _sealed(stored: StoredList, files: dict[str, int]) -> bytes:
    """With a checksum of its own, as one wrong digit would pass the files off as another version."""
    tree = {"list": asdict(stored), "files": files}
    return json.dumps({**tree, "checksum": crc32(json.dumps(tree).encode())}).encode()


@dataclass(frozen=True)
class Manifest:
    folder: Path
    stored: StoredList
    files: dict[str, int]
    """Each file's checksum."""

    @staticmethod
    def write(folder: Path, stored: StoredList) -> None:
        """Written last, and after the files have reached the disk: a folder without it is never read."""
        files = {}
        for file in folder.iterdir():
            with file.open("rb+") as stream:
                os.fsync(stream.fileno())
            files[file.name] = _checksum(file)
        replace_file(folder / _NAME, _sealed(stored, files))

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        try:
            tree = json.loads(content := (folder / _NAME).read_bytes())
            stored, files = StoredList(**tree["list"]), tree["files"]
        except (OSError, ValueError, LookupError, TypeError):
            return None
        return cls(folder, stored, files) if content == _sealed(stored, files) else None

    def is_sound(self) -> bool:
        """Reads every file through, since a failing disk changes neither a file's size nor its time."""
        try:
            return all(_checksum(self.folder / name) == checksum for name, checksum in self.files.items())
        except OSError:
            return False
