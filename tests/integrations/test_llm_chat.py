import json
import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "llm_chat.py"
REPLIES = ["For how many people?", "We seat 20 at most. For how many people?", "On which day?"]


@pytest.fixture
def llm():
    """A chat-completions endpoint that gives `REPLIES` in turn, and the requests that it got."""
    requests = []

    class Completions(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            message = {"role": "assistant", "content": REPLIES[len(requests)]}
            requests.append(body | {"key": self.headers["Authorization"]})
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode())

    with HTTPServer(("127.0.0.1", 0), Completions) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1/chat/completions", requests
        server.shutdown()


def test_the_llm_is_told_the_state_at_each_turn(llm, store, tmp_path):
    url, requests = llm
    settings = {"LLM_URL": url, "LLM_MODEL": "m", "LLM_API_KEY": "k", "DST_DB": str(tmp_path / "dst.db")}
    said = "I want a restaurant with korean food\n50 people\n\nfour\n"
    out = subprocess.check_output(
        [sys.executable, EXAMPLE], input=said, env=os.environ | settings | {"no_proxy": "*"}, text=True
    )
    assert out.splitlines() == REPLIES
    facts = [json.loads(request["messages"][0]["content"].splitlines()[1]) for request in requests]
    assert facts[1]["rejected"][0]["reason"] == "out_of_range"
    assert facts[2] == {
        "state": {"restaurant-food": "korean", "restaurant-people": "4"},
        "missing": ["restaurant-date", "restaurant-time"],
        "rejected": [],
    }
    assert (requests[2]["model"], requests[2]["key"]) == ("m", "Bearer k")
    assert [message["role"] for message in requests[2]["messages"]] == [
        "system",
        *["user", "assistant"] * 2,
        "user",
    ]
