"""One long list's segments: finding one that is near a version, building one, and clearing old ones away."""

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
from ontology_store.sql.lists import StoredList, published_versions
from ontology_store.vectors import VectorStore

FEWEST_RECENT = 2000
_FORMS_A_RECENT_ONE = 100
# A turn that began before an import was published may yet ask for the segment before it.
_KEPT = 2


def _most_recent(stored: StoredList) -> int:
    """How many rows may differ from a segment before a writer builds the next."""
    return max(FEWEST_RECENT, stored.size // _FORMS_A_RECENT_ONE)


class Shelf:
    def __init__(
        self, slot: str, database: Database, vectors: VectorStore, folder: Path | None, device: str
    ) -> None:
        name = f"{FORMAT} {vectors.encoder.fingerprint} {slot}"
        self.folder = folder and file_in(folder, name, SHELF)
        self._database = database
        self._vectors = vectors
        self._device = device
        self._homes = [self.folder] if self.folder else []
        self._latest: Layers | None = None
        self._opening = Lock()

    def open(self, stored: StoredList) -> Layers:
        """Readers put up with more recent rows than writers do, so that they go on while a writer builds."""
        reach = 3 * _most_recent(stored)
        with self._opening:
            if (layers := self._nearest_layers(stored, reach)) is None:
                self._build(stored, reach, no_progress)
                layers = self._nearest_layers(stored, reach)
            if layers is None:
                raise StoreError(f"The store was replaced while {stored.slot} was being read. Retry.")
            self._latest = layers.moved_to(stored, self._database)
            return self._latest

    def prepare(self, stored: StoredList, progress: Progress) -> None:
        """See that a segment is near this version, which may be one that is still to be published."""
        if not self._has(stored, _most_recent(stored)):
            self._build(stored, _most_recent(stored), progress)

    def keep_up(self, stored: StoredList, progress: Progress) -> None:
        """After a small edit. A machine that has no segment may never search the list, and builds none."""
        if self._manifests():
            self.prepare(stored, progress)

    def rebuild(self, stored: StoredList, progress: Progress) -> None:
        """Under the bulk lock: leave one segment, of just this version, with its checksums verified."""
        for manifest in self._manifests():
            if not manifest.is_sound(thorough=True):
                shutil.rmtree(manifest.folder, ignore_errors=True)
        self._build(stored, 0, progress)
        with suppress(OSError), self._building(self._homes[-1]):
            self._clear(self._homes[-1], 1, unpublished=True)

    def _nearest_layers(self, stored: StoredList, reach: int) -> Layers | None:
        for manifest in self._within(stored, reach):
            latest = self._latest
            if latest and latest.segment.manifest.folder == manifest.folder:
                with self._database.read() as connection:
                    # A restored backup gives the serials of recent rows out again.
                    if published_versions(connection, [latest.stored.token]):
                        return latest
                return Layers(manifest.stored, latest.segment, Recent(self._vectors))
            try:
                return Layers(manifest.stored, Segment(manifest, self._device), Recent(self._vectors))
            except (OSError, RuntimeError) as error:
                # Unless another process has just cleared it away, building it again would not help.
                if manifest.is_sound():
                    raise StoreError(f"Cannot load {manifest.folder}. Free memory, or delete it.") from error
        return None

    def _has(self, stored: StoredList, reach: int) -> bool:
        return any(self._within(stored, reach))

    def _within(self, stored: StoredList, reach: int) -> Iterator[Manifest]:
        """The usable segments from which the version differs by no more than `reach` rows."""
        held = self._latest and self._latest.segment.manifest
        mapped = held and held.folder
        for manifest in self._published([*self._manifests(), *([held] if held and reach else [])]):
            with self._database.read() as connection:
                distance = stored.distance(connection, manifest.stored, reach)
            if distance <= reach and ((reach and manifest.folder == mapped) or manifest.is_sound()):
                yield manifest

    def _manifests(self) -> list[Manifest]:
        return [found for home in self._homes for each in home.glob("*/") if (found := Manifest.read(each))]

    def _published(self, manifests: list[Manifest]) -> list[Manifest]:
        """Newest first. The others belong to a bulk edit in progress, or to a history that was lost."""
        with self._database.read() as connection:
            versions = published_versions(connection, [each.stored.token for each in manifests])
        published = [each for each in manifests if each.stored.token in versions]
        return sorted(published, key=lambda each: (-versions[each.stored.token], each.stored.staged))

    def _build(self, stored: StoredList, reach: int, progress: Progress) -> None:
        if self.folder is not None:
            with suppress(OSError):
                return self._build_in(self.folder, stored, reach, progress)
        try:
            return self._build_in(Path(self._spare.name), stored, reach, progress)
        except OSError as error:
            raise StoreError(f"Cannot write the index of {stored.slot}: {error}. Free some space.") from None

    def _build_in(self, home: Path, stored: StoredList, reach: int, progress: Progress) -> None:
        """One process builds; the others wait, then use what it built."""
        home.mkdir(parents=True, exist_ok=True)
        with self._building(home):
            if self._has(stored, reach):
                return
            self._clear(home, _KEPT - 1, unpublished=bool(stored.staged))
            (folder := home / secrets.token_hex(8)).mkdir()
            try:
                write_segment(folder, stored.pages(self._database), stored.size, self._vectors, progress)
                Manifest.write(folder, stored)
            except BaseException:
                shutil.rmtree(folder, ignore_errors=True)
                raise

    def _building(self, home: Path) -> AbstractContextManager[object]:
        from filelock import FileLock

        return FileLock(home / "lock")

    def _clear(self, home: Path, kept: int, unpublished: bool) -> None:
        """Keep the newest sound segments. Those who have mapped the others can go on reading them."""
        sound = [manifest for manifest in self._manifests() if manifest.is_sound()]
        published = self._published(sound)
        staying = published[:kept] + [each for each in sound if not unpublished and each not in published]
        for folder in set(home.glob("*/")) - {manifest.folder for manifest in staying}:
            shutil.rmtree(folder, ignore_errors=True)

    @cached_property
    def _spare(self) -> TemporaryDirectory[str]:
        """For a store in memory, or one whose folder cannot be written."""
        spare = TemporaryDirectory(prefix="dst-index-", ignore_cleanup_errors=True)
        self._homes.append(Path(spare.name))
        return spare
