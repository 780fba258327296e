import json
import os
import subprocess
import sys

import pytest


@pytest.fixture
def track(tmp_path):
    """Runs `dst track --json` in `tmp_path`. `meanwhile` is called once the process has started."""

    def run(*arguments, meanwhile=lambda: None, **environment):
        inherited = {name: text for name, text in os.environ.items() if name not in ("DST_DB", "RAY_ADDRESS")}
        out, err = tmp_path / "out.txt", tmp_path / "err.txt"
        command = [sys.executable, "-m", "cli.main", "track", "--json", *arguments]
        with out.open("w") as stdout, err.open("w") as stderr:
            process = subprocess.Popen(
                command, cwd=tmp_path, env=inherited | environment, stdout=stdout, stderr=stderr
            )
        try:
            meanwhile()
            status = process.wait(300)
        finally:
            process.kill()
        return status, list(map(json.loads, out.read_text().splitlines())), err.read_text().splitlines()

    return run
