import io
import json
import shlex
import sys
from types import SimpleNamespace

import pytest

from cli.main import main


@pytest.fixture
def dst(tmp_path, monkeypatch, capsys):
    """Runs a command line in this process, in an empty folder. `stdin` is text or a stream."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DST_DB", raising=False)
    monkeypatch.setenv("DST_DEVICE", "cpu")

    def run(line, status=0, stdin=""):
        if isinstance(stdin, str):
            stdin = io.TextIOWrapper(io.BytesIO(stdin.encode()), "utf-8")
        monkeypatch.setattr(sys, "stdin", stdin)
        monkeypatch.setattr(sys, "argv", ["dst", *shlex.split(line)])
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capsys.readouterr()
        assert stopped.value.code == status, err
        # Only an export spreads one result over several lines.
        results = [out] if out.startswith("{\n") else out.splitlines()
        lines = list(map(json.loads, results)) if "--json" in line else []
        return SimpleNamespace(out=out, err=err, lines=lines, json=lines[0] if len(lines) == 1 else None)

    return run
