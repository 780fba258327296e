"""The application that each worker serves."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi_offline import FastAPIOffline

from tracker.service.errors import handle_errors
from tracker.service.guard import Guard
from tracker.service.metrics import Observer
from tracker.service.playground import routes as playground
from tracker.service.routes import edits, health, ontology, rasa, sessions, turns
from tracker.service.settings import Settings
from tracker.service.worker import Worker


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    app.state.worker.start()
    try:
        yield
    finally:
        app.state.worker.stop()


def create_app(settings: Settings) -> FastAPI:
    # FastAPI's own /docs loads its script from a CDN, and that script would run with the right to edit.
    app = FastAPIOffline(
        title="dst",
        summary="Dialogue state tracking against an ontology that can be edited at any time.",
        version="1",
        redoc_url=None,
        static_url="/docs/static",
        swagger_ui_parameters={"validatorUrl": None},
        lifespan=_lifespan,
        # Traces hold paths, queries and exceptions, and so users' words.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.worker = Worker(settings)
    for group in (turns, sessions, rasa, ontology, edits, health, playground):
        app.include_router(group.router)
    handle_errors(app)
    # The last one added is the first to see a request. A browser's preflight carries no token.
    app.add_middleware(Guard, settings)
    if settings.allowed_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.allowed_origins,
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=["Idempotent-Replayed", "Retry-After"],
        )
    app.add_middleware(Observer)
    return app
