"""What a segment's folder holds, and whether its files are still as they were written."""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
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


def _stamp(file: Path) -> str:
    status = file.stat()
    return f"{status.st_size} {status.st_mtime_ns}"


@dataclass(frozen=True)
class Manifest:
    folder: Path
    stored: StoredList
    files: dict[str, tuple[str, int]]
    """Each file's size and time, and its checksum."""

    @classmethod
    def write(cls, folder: Path, stored: StoredList) -> Self:
        """Written last, and after the files have reached the disk: a folder without it is never read."""
        files = {}
        for file in folder.iterdir():
            with file.open("rb+") as stream:
                os.fsync(stream.fileno())
            files[file.name] = (_stamp(file), _checksum(file))
        manifest = cls(folder, stored, files)
        manifest._save()
        return manifest

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        try:
            tree = json.loads((folder / _NAME).read_bytes())
            files = {name: (stamp, checksum) for name, (stamp, checksum) in dict(tree["files"]).items()}
            return cls(folder, StoredList(**tree["list"]), files)
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def is_sound(self, thorough: bool = False) -> bool:
        """Unless `thorough`, a file that has its size and time is trusted, so that a start reads none."""
        try:
            now = {name: (_stamp(self.folder / name), checksum) for name, (_, checksum) in self.files.items()}
            doubted = [name for name in now if thorough or now[name] != self.files[name]]
            if any(_checksum(self.folder / name) != now[name][1] for name in doubted):
                return False
        except OSError:
            return False
        if now != self.files:
            # A copy has new times, and need be read through only once.
            with suppress(OSError):
                replace(self, files=now)._save()
        return True

    def _save(self) -> None:
        replace_file(
            self.folder / _NAME, json.dumps({"list": asdict(self.stored), "files": self.files}).encode()
        )
