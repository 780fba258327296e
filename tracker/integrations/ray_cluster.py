"""Joining a Ray cluster, or starting one. Ray reads its settings as it is imported, so they come first."""

import logging
import os
import re
import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from ontology_store.errors import DstError
from ontology_store.names import quoted

LOCAL = "local"

_PATIENCE = 10
# With an address to report to, Ray would report that it is not reporting.
_NO_STATISTICS = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_USAGE_STATS_REPORT_URL": ""}


class ClusterError(DstError):
    """A Ray cluster that cannot be reached, or cannot do the work."""


def private_settings(home: Path) -> dict[str, str]:
    """The environment for a cluster that stays on loopback, admits nobody else, and calls no other host."""
    # Without this file, Ray asks the clouds' metadata addresses where it runs, even with statistics off.
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    return {
        "HOME": str(home),
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(32),
        # Despite its name, this keeps Ray to loopback on every system.
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        **_NO_STATISTICS,
    }


@contextmanager
def joined(address: str) -> Iterator[None]:
    """For a command: it sets this process's environment. `local` starts a cluster for the block."""
    if not all(map(find_spec, ("ray", "pyarrow", "pandas"))):
        raise ClusterError('Tracking on a cluster needs Ray Data. In the clone: pip install ".[ray]"')
    if address == "auto":
        # As Ray would, but here, since the variable may say `local`.
        address = os.environ.get("RAY_ADDRESS") or address
    own_home = str(Path.home())
    with TemporaryDirectory(prefix="dst-ray-") as home:
        os.environ.update(private_settings(Path(home)) if address == LOCAL else _NO_STATISTICS)
        import ray

        try:
            _check_listening(address)
            ray.init(address, include_dashboard=False, log_to_driver=False, logging_level=logging.ERROR)
        except (OSError, ValueError, ray.exceptions.RayError) as error:
            raise ClusterError(
                f"Cannot join the Ray cluster {quoted(address)}: {cause_of(error)} "
                "Give its head's HOST:PORT, from one of its nodes; or for this machine alone, local."
            ) from error
        finally:
            # Ray's processes have inherited theirs by now.
            os.environ["HOME"] = own_home
        try:
            yield
        finally:
            ray.shutdown()


def _check_listening(address: str) -> None:
    """Ray would go on trying a wrong port for many minutes."""
    if (head := urlsplit(f"//{address}")).port:
        socket.create_connection((head.hostname, head.port), _PATIENCE).close()


def cause_of(error: Exception) -> str:
    """A worker's failure comes as a chain of tracebacks, whose last error says the most."""
    found: list[str] = re.findall(r"^[\w.]+Error: (.+)", str(error), re.MULTILINE)
    return (found[-1] if found else str(error).strip().partition("\n")[0]).rstrip(".") + "."
