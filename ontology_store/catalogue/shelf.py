"""One long list's segments: finding one that is near a version, building one, and clearing old ones away."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from ontology_store.catalogue.layers import Layers
from ontology_store.catalogue.manifest import Manifest
from ontology_store.catalogue.recent import Recent
from ontology_store.catalogue.segment import FORMAT, Segment, write_segment
from ontology_store.changes import Progress, no_progress
from ontology_store.errors import StoreError
from ontology_store.index import SHELF, file_in
from ontology_store.sql.database import Database
from ontology_store.sql.lists import StoredList, published_tokens
from ontology_store.sql.staging import reserved
from ontology_store.vectors import VectorStore

FEWEST_RECENT = 2000
_FORMS_A_RECENT_ONE = 100


def _most_recent(stored: StoredList) -> int:
    """How many rows may differ from a segment before a writer builds the next."""
    return max(FEWEST_RECENT, stored.size // _FORMS_A_RECENT_ONE)


class Shelf:
    def __init__(self, slot: str, database: Database, vectors: VectorStore, folder: Path | None) -> None:
        name = f"{FORMAT} {vectors.encoder.fingerprint} {slot}"
        self.folder = folder and file_in(folder, name, SHELF)
        self._database = database
        self._vectors = vectors
        self._homes = [self.folder] if self.folder else []
        self._latest: Layers | None = None
        self._damaged: set[Path] = set()
        self._opening = Lock()

    def open(self, stored: StoredList) -> Layers:
        """Readers put up with more recent rows than writers do, so that they go on while a writer builds."""
        reach = 3 * _most_recent(stored)
        with self._opening:
            with self._database.read() as connection:
                # A restored backup gives the serials of recent rows out again.
                if self._latest and not published_tokens(connection, [self._latest.stored.token]):
                    self._latest = None
            if (layers := self._nearest_layers(stored, reach)) is None:
                try:
                    self._build(stored, reach, no_progress)
                except StoreError:
                    self._build(stored, reach, no_progress, spare=True)
                layers = self._nearest_layers(stored, reach)
            if layers is None:
                raise StoreError(f"The store was replaced while {stored.slot} was being read. Retry.")
            layers = layers.moved_to(stored, self._database)
            # It only moves forwards, so that the check above vouches for all the recent rows.
            if self._latest is None or self._latest.stored.version <= stored.version:
                self._latest = layers
            return layers

    @property
    def is_empty(self) -> bool:
        return not self._manifests()

    def prepare(self, stored: StoredList, progress: Progress, wait: bool = True) -> None:
        """See that a segment is near this version, which may be one that is still to be published."""
        if not self._has(stored, _most_recent(stored)):
            self._build(stored, _most_recent(stored), progress, wait=wait)

    def rebuild(self, stored: StoredList, progress: Progress) -> None:
        """Under the bulk lock: leave one segment, of just this version, with its checksums verified."""
        for manifest in self._manifests():
            self._verify(manifest)
        self._build(stored, 0, progress)
        with suppress(OSError), self._building(self._homes[-1], wait=True):
            self._clear(self._homes[-1])

    def _nearest_layers(self, stored: StoredList, reach: int) -> Layers | None:
        latest = self._latest
        for manifest in self._within(stored, reach):
            if latest and latest.segment.manifest.folder == manifest.folder:
                return latest
            if not self._verify(manifest):
                continue
            try:
                return Layers(manifest.stored, Segment(manifest), Recent(self._vectors))
            except (OSError, RuntimeError, ValueError, EOFError) as error:
                # Unless it has just been cleared away, building it again would not help.
                if self._verify(manifest):
                    raise StoreError(f"Cannot load {manifest.folder}. Free memory, or delete it.") from error
        # Where the writers are other machines, no newer segment comes. Slower searches beat a stalled turn.
        return latest if latest and self._is_near(stored, latest.stored, reach) else None

    def _verify(self, manifest: Manifest) -> bool:
        """Discards a damaged segment. Only who maps one checks it, so that a small edit reads none."""
        if not (is_sound := manifest.is_sound()):
            # Remembered, as its folder may be read-only.
            self._damaged.add(manifest.folder)
            shutil.rmtree(manifest.folder, ignore_errors=True)
        return is_sound

    def _has(self, stored: StoredList, reach: int) -> bool:
        return any(self._within(stored, reach))

    def _within(self, stored: StoredList, reach: int) -> Iterator[Manifest]:
        """The segments from which the version differs by no more than `reach` rows."""
        published = self._published(self._manifests())
        return (manifest for manifest in published if self._is_near(stored, manifest.stored, reach))

    def _is_near(self, stored: StoredList, other: StoredList, reach: int) -> bool:
        with self._database.read() as connection:
            return stored.distance(connection, other, reach) <= reach

    def _manifests(self) -> list[Manifest]:
        folders = (each for home in self._homes for each in home.glob("*/") if each not in self._damaged)
        return [found for each in folders if (found := Manifest.read(each))]

    def _published(self, manifests: list[Manifest]) -> list[Manifest]:
        """Newest first. The others belong to a bulk edit in progress, or to a history that was lost."""
        with self._database.read() as connection:
            tokens = published_tokens(connection, [each.stored.token for each in manifests])
        published = [each for each in manifests if each.stored.token in tokens]
        return sorted(published, key=lambda each: (-each.stored.last, each.stored.staged))

    def _build(
        self, stored: StoredList, reach: int, progress: Progress, *, wait: bool = True, spare: bool = False
    ) -> None:
        """One process builds. The others leave it to that one, or `wait` and then use what it built."""
        from filelock import Timeout

        try:
            home = Path(self._spare.name) if spare else self._home()
            with suppress(Timeout), self._building(home, wait):
                if not self._has(stored, reach):
                    # The newest stays, as a turn that began before this edit may yet ask for it.
                    self._clear(home)
                    self._write(home / secrets.token_hex(8), stored, progress)
        except OSError as error:
            raise StoreError(
                f"Cannot write the index of {stored.slot}: {error}. Check that the disk has free space."
            ) from None

    def _write(self, folder: Path, stored: StoredList, progress: Progress) -> None:
        folder.mkdir()
        try:
            write_segment(folder, stored.pages(self._database), stored.size, self._vectors, progress)
            Manifest.write(folder, stored)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise

    def _home(self) -> Path:
        if self.folder is not None:
            with suppress(OSError):
                self.folder.mkdir(parents=True, exist_ok=True)
                if os.access(self.folder, os.W_OK):
                    return self.folder
        return Path(self._spare.name)

    def _building(self, home: Path, wait: bool) -> AbstractContextManager[object]:
        from filelock import FileLock

        return FileLock(home / "lock", blocking=wait)

    def _clear(self, home: Path) -> None:
        """All but the newest segment, and any about to be published. Mapped ones can still be read."""
        manifests = self._manifests()
        with self._database.read() as connection:
            staged = reserved(connection).values()
        staying = self._published(manifests)[:1] + [m for m in manifests if m.stored.staged in staged]
        for folder in set(home.glob("*/")) - {manifest.folder for manifest in staying}:
            shutil.rmtree(folder, ignore_errors=True)

    @cached_property
    def _spare(self) -> TemporaryDirectory[str]:
        """For a store in memory, or one whose folder cannot be written."""
        spare = TemporaryDirectory(prefix="dst-index-", ignore_cleanup_errors=True)
        self._homes.append(Path(spare.name))
        return spare
