"""A throwaway PostgreSQL server on loopback, for the tests and the load benchmark."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import psycopg


def find_programs() -> Path | None:
    """The folder of PostgreSQL's programs: on the PATH, as conda has them, or where Debian puts them."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found).resolve().parent if found else None


class Postgres:
    """Without `durable` it never waits for the disk, and survives its own crash but not the machine's."""

    def __init__(self, programs: Path, durable: bool) -> None:
        self.password = secrets.token_hex(8)
        self._programs = programs
        self._durable = durable
        self._folder = Path(tempfile.mkdtemp(prefix="dst-postgres-"))
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]

    def __enter__(self) -> Self:
        if self._user:
            shutil.chown(self._folder, self._user)
        (self._folder / "password").write_text(self.password)
        login = ("--username=dst", "--pwfile=password", "--auth=scram-sha-256")
        self._run("initdb", "--pgdata=data", "--encoding=UTF8", "--locale=C", "--no-sync", *login)
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        if (self._folder / "data" / "postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self._folder)

    def start(self) -> None:
        options = f"-h 127.0.0.1 -p {self._port} -k '' -c fsync={self._durable}"
        self._run("pg_ctl", "start", "--pgdata=data", "--log=log", "--options", options)

    def crash(self) -> None:
        """Stop with no checkpoint, so that the next start must recover from the log."""
        self._run("pg_ctl", "stop", "--pgdata=data", "--mode=immediate")

    @contextmanager
    def database(self) -> Iterator[str]:
        """The URL of a new, empty database."""
        name = f"dst_{secrets.token_hex(4)}"
        self._execute(f"CREATE DATABASE {name}")
        yield self._url(name)
        self._execute(f"DROP DATABASE {name} WITH (FORCE)")

    def _url(self, database: str) -> str:
        return f"postgresql://dst:{self.password}@127.0.0.1:{self._port}/{database}"

    def _execute(self, statement: str) -> None:
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(statement.encode())

    def _run(self, program: str, *arguments: str) -> None:
        command = [str(self._programs / program), *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, stdout=subprocess.DEVNULL, check=True)
