"""Tokens, and what a web page in the user's browser can do."""

import asyncio
import re
from contextlib import closing

import pytest
from starlette.responses import Response

from benchmarks.serving import Server
from ontology_store.errors import InvalidInputError
from tracker.service.guard import Guard
from tracker.service.settings import Settings

pytestmark = pytest.mark.sqlite_only

TURN = ("POST", "/v1/turn", {"user": "hello"})
EDIT = ("POST", "/v1/ontology/domains", {"name": "gym"})
READ = ("GET", "/v1/ontology", None)
TOKENS = {"DST_TRACK_TOKEN": "track-SECRET", "DST_EDIT_TOKEN": "edit-SECRET"}
TRACKER, EDITOR = ({"Authorization": f"Bearer {token}"} for token in TOKENS.values())


@pytest.fixture(scope="module")
def locked_server(tmp_path_factory):
    options = ("--allow-host=dst.example", "--allow-origin=https://bot.example/")
    with Server(tmp_path_factory.mktemp("locked"), *options, **TOKENS) as server:
        yield server
    assert "SECRET" not in server.log


@pytest.fixture
def locked(locked_server):
    with closing(locked_server.client()) as client:
        yield client


def test_the_tokens_are_separate(locked):
    def statuses(*request):
        wrong = {"Authorization": "Bearer track-SECRE\xe9"}
        return [locked.ask(*request, headers).status for headers in (None, wrong, TRACKER, EDITOR)]

    assert statuses(*TURN) == [401, 401, 200, 403]
    assert statuses("GET", "/v1/sessions/a", None) == [401, 401, 404, 403]
    assert statuses(*EDIT) == [401, 401, 403, 200]
    assert statuses(*READ) == statuses("GET", "/metrics", None) == [401, 401, 200, 200]


def test_no_route_is_open_but_the_probes(locked):
    paths = locked.ok("GET", "/openapi.json")["paths"]
    routes = [(method.upper(), re.sub("{.*?}", "x", path)) for path in paths for method in paths[path]]
    assert {path for method, path in routes if locked.ask(method, path).status != 401} == {
        "/healthz",
        "/readyz",
    }
    edits = [(method, path) for method, path in routes if "ontology" in path and method != "GET"]
    assert {locked.ask(method, path, None, TRACKER).status for method, path in edits} == {403}


def test_with_only_a_tracking_token_nobody_edits(tmp_path):
    with Server(tmp_path, "--track-token=track-SECRET") as server:
        client = server.client()
        assert [client.ask(*EDIT, h).status for h in (None, {"Authorization": "Bearer "}, TRACKER)] == [
            401,
            401,
            403,
        ]


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "localhost.example"])
def test_another_address_needs_a_token(host):
    with pytest.raises(InvalidInputError, match="DST_TRACK_TOKEN"):
        Settings("dst.db", host=host)
    assert "SECRET" not in repr(Settings("postgresql://a:SECRET@/b", host=host, edit_token="SECRET"))


@pytest.mark.parametrize(
    ("allowed", "statuses"), [((), [200, 200, 200]), (("dst.example",), [200, 200, 403])]
)
def test_on_another_address_hosts_are_limited_only_if_some_are_named(allowed, statuses):
    """With no server, since a test must not listen beyond loopback."""
    guard = Guard(Response(), Settings("dst.db", host="0.0.0.0", edit_token="t", allowed_hosts=allowed))
    sent = []

    async def send(message):
        sent.append(message.get("status"))

    for host in (b"dst.example:8000", b"192.0.2.1:8000", b"other.example"):
        scope = {"type": "http", "method": "GET", "path": "/readyz", "headers": [(b"host", host)]}
        asyncio.run(guard(scope, None, send))
    assert sent[::2] == statuses


def test_an_origin_without_a_host_is_refused():
    guard, sent = Guard(Response(), Settings("dst.db", host="0.0.0.0", edit_token="t")), []

    async def send(message):
        sent.append(message.get("status"))

    scope = {"type": "http", "method": "GET", "path": "/readyz", "headers": [(b"origin", b"null")]}
    asyncio.run(guard(scope, None, send))
    assert sent[0] == 403


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost", "[::1]"])
def test_a_page_of_the_same_origin_may_track_and_edit(api, server, name):
    host = f"{name}:{server.port}"
    browser = {"Host": host, "Origin": f"http://{host}", "Sec-Fetch-Site": "same-origin"}
    assert [api.ask(*request, browser).status for request in (TURN, READ, EDIT)] == [200] * 3


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://evil.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "evil.example", "Origin": "http://evil.example"},
        {"Host": "localhost.evil.example"},
    ],
    ids=str,
)
def test_a_page_of_another_origin_may_do_nothing(api, store, headers):
    answers = [api.ask(*request, headers) for request in (TURN, READ, EDIT, ("OPTIONS", "/v1/turn", None))]
    assert [(answer.status, answer.headers["Access-Control-Allow-Origin"]) for answer in answers] == [
        (403, None)
    ] * 4
    assert "gym" not in store.snapshot().domains


def test_a_named_host_and_origin_are_let_in(locked):
    assert locked.ask(*TURN, TRACKER | {"Host": "dst.example", "Origin": "https://dst.example"}).status == 200
    page = {"Origin": "https://bot.example"}
    preflight = locked.ask("OPTIONS", "/v1/turn", None, page | {"Access-Control-Request-Method": "POST"})
    for answer in (preflight, locked.ask(*TURN, TRACKER | page)):
        assert (answer.status, answer.headers["Access-Control-Allow-Origin"]) == (200, page["Origin"])
    assert locked.ask(*TURN, page).status == 401


def test_the_docs_load_nothing_from_elsewhere_and_cannot_be_framed(api):
    page = api.ask("GET", "/docs", None, {"Sec-Fetch-Site": "cross-site"})
    assert (page.status, page.headers["X-Frame-Options"], "://" in page.text) == (200, "DENY", False)
    (script,) = re.findall('<script src="(.*?)"', page.text)
    assert api.ask("GET", script).status == 200
