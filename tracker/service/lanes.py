"""Threads for one kind of work, behind a queue that is never long or slow."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from tracker.service.errors import BusyError

T = TypeVar("T")

_BUSY = "The server is overloaded. Retry shortly."


class Lane:
    """Used from the event loop alone. Work is turned away only before it starts, so a retry is safe."""

    def __init__(self, name: str, threads: int, queue: int, patience: float = 10) -> None:
        self._pool = ThreadPoolExecutor(threads, name)
        self._room = threads + queue
        self._patience = patience

    async def run(self, work: Callable[[], T]) -> T:
        if self._room <= 0:
            raise BusyError(_BUSY)
        self._room -= 1
        try:
            submitted = self._pool.submit(work)
            result = asyncio.wrap_future(submitted)
            await asyncio.wait([result], timeout=self._patience)
            if submitted.cancel():
                raise BusyError(_BUSY)
            return await result
        finally:
            self._room += 1

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
