"""What one worker process holds: the model, its connections to the store, and its threads."""

from contextlib import ExitStack, closing
from dataclasses import dataclass
from threading import Event, Lock, Thread

from ontology_store import OntologyStore
from ontology_store.errors import StoreError
from ontology_store.sql.database import Database
from ontology_store.sql.engine import locate
from tracker.models.loading import encoder_of, load_model
from tracker.service.errors import log, log_bug
from tracker.service.lanes import Lane
from tracker.service.metrics import worker_starts
from tracker.service.sessions import Sessions
from tracker.service.settings import Settings
from tracker.service.tracking import Tracking

# How long a session's write waits for a lock. A user is waiting too.
_SESSION_TIMEOUT = 5
_SWEEP_EVERY = 60


@dataclass(frozen=True, slots=True)
class Backend:
    store: OntologyStore
    tracking: Tracking
    sessions: Sessions


class Worker:
    """Each kind of work has its lane, so that an import or a locked database holds up no other kind."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._model = load_model(settings.model, settings.threads_a_worker)
        self.turns = Lane("turns", 2, settings.queue)
        self.dialogues = Lane("dialogues", 2, settings.queue)
        self.sessions = Lane("sessions", 4, settings.queue)
        self.reading = Lane("reading", 2, settings.queue)
        self.editing = Lane("editing", 2, settings.queue)
        self.probes = Lane("probes", 2, 8, patience=2)
        self._backend: Backend | None = None
        self._opening = Lock()
        self._resources = ExitStack()
        self._stopping = Event()

    def backend(self) -> Backend:
        """Opened at need, so that a worker which starts while the database is down serves once it is back."""
        if self._backend is None:
            with self._opening:
                self._backend = self._backend or self._open()
        return self._backend

    def start(self) -> None:
        try:
            # The first turn loads vectors and indexes, and no user should wait for that.
            self.backend().tracking.update(None, {"user": "hello"})
        except StoreError as error:
            log.error("%s", error)
        worker_starts.inc()
        Thread(target=self._sweep, name="sweep", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
        for lane in (self.turns, self.dialogues, self.sessions, self.reading, self.editing, self.probes):
            lane.close()
        self._resources.close()

    def _open(self) -> Backend:
        settings = self.settings
        with ExitStack() as opened:
            encoder = encoder_of(settings.model)
            store = opened.enter_context(OntologyStore(settings.db, create=False, encoder=encoder))
            database = opened.enter_context(closing(Database(locate(settings.db), False, _SESSION_TIMEOUT)))
            self._resources = opened.pop_all()
        tracking = Tracking(store, self._model, settings.min_confidence)
        return Backend(store, tracking, Sessions(database, tracking, settings.session_ttl))

    def _sweep(self) -> None:
        while not self._stopping.wait(min(self.settings.session_ttl, _SWEEP_EVERY)):
            try:
                # The pause lets turns that wait for SQLite's lock have it.
                while self.backend().sessions.sweep() and not self._stopping.wait(0.1):
                    pass
            except StoreError as error:
                log.error("%s", error)
            except Exception as error:  # Or expired sessions would stay for good.
                log_bug(error)
