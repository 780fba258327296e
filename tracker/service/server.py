"""The process that owns the port, and starts, replaces and stops the workers. It loads no model."""

import logging
import os
import signal
import socket
import sys
from collections.abc import Callable
from functools import partial
from multiprocessing import parent_process
from tempfile import TemporaryDirectory
from threading import Thread
from typing import TYPE_CHECKING

from uvicorn.config import STARTUP_FAILURE, Config
from uvicorn.supervisors import Multiprocess

from ontology_store.errors import DstError, InvalidInputError
from ontology_store.names import quoted
from tracker.service.settings import Settings

if TYPE_CHECKING:
    from fastapi import FastAPI

# For requests in flight at shutdown. Kubernetes kills after 30.
_GRACE_SECONDS = 20
# Longer than a proxy's usual 60, or it would now and then send a request down a connection being closed.
_KEEP_ALIVE_SECONDS = 75
_HUNG_SECONDS = 30
_LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s [%(process)d] %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "loggers": {name: {"handlers": ["stderr"], "level": "INFO"} for name in ("dst", "uvicorn")},
}


class _Supervisor(Multiprocess):
    def terminate_all(self) -> None:
        # Or new clients would queue, unanswered, for as long as the workers take to finish.
        for listener in self.sockets:
            listener.close()
        super().terminate_all()


def serve(settings: Settings, announce: Callable[[str], None]) -> bool:
    """Run until told to stop, after calling `announce` with the URL. False if a worker could not start."""
    with _listen(settings) as listener, TemporaryDirectory(prefix="dst-metrics-") as counts:
        # Workers inherit these, and their libraries read them on import.
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = counts
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        for name in ("OMP_NUM_THREADS", "RAYON_NUM_THREADS"):
            os.environ.setdefault(name, str(settings.threads_a_worker))
        supervisor = _Supervisor(_config(settings), [listener])
        host, port = listener.getsockname()[:2]
        announce(f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}")
        supervisor.run()
    return all(process.exitcode != STARTUP_FAILURE for process in supervisor.processes)


def _config(settings: Settings) -> Config:
    return Config(
        partial(_start_worker, settings),
        factory=True,
        workers=settings.workers,
        lifespan="on",
        ws="none",
        log_config=_LOGGING,
        # Its lines hold session ids and the text of searches.
        access_log=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_GRACE_SECONDS,
        timeout_worker_healthcheck=_HUNG_SECONDS,
    )


def _listen(settings: Settings) -> socket.socket:
    """Listening from the start, so that clients wait while a worker loads or is replaced."""
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family, backlog=2048)
    except OSError as error:
        raise InvalidInputError(
            f"Cannot listen on {quoted(settings.host)}, port {settings.port}: {error.strerror}. "
            "Choose another --host or --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _start_worker(settings: Settings) -> "FastAPI":
    """Any failure here stops the server, which would otherwise replace the worker without end."""
    Thread(target=_stop_with_supervisor, daemon=True).start()
    try:
        from tracker.service.app import create_app

        return create_app(settings)
    except Exception as error:
        logging.getLogger("dst").error("%s", error, exc_info=not isinstance(error, DstError))
        sys.exit(STARTUP_FAILURE)


def _stop_with_supervisor() -> None:
    """A worker that outlived a killed supervisor would hold the port against the next one."""
    if supervisor := parent_process():
        supervisor.join()
        os.kill(os.getpid(), signal.SIGTERM)
