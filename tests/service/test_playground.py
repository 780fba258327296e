"""The page in Chromium, against a real server. Any script error or breach of its policy fails a test."""

import json
import os
import subprocess
import sys

import pytest
from playwright.sync_api import Error, expect

from benchmarks.playground import chromium, say
from benchmarks.serving import Server

pytestmark = pytest.mark.sqlite_only
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    try:
        with chromium() as launched:
            yield launched
    except Error as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Chromium does not start: {error}")


@pytest.fixture
def tab(browser):
    faults = []

    def note(message):
        # A refused request is logged as an error too, and the page is meant to handle those.
        if message.type == "error" and "Failed to load" not in message.text:
            faults.append(message.text)

    with browser.new_context(viewport={"width": 1200, "height": 700}) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", note)
        yield page
    assert faults == []


@pytest.fixture
def page(tab, server):
    tab.goto(f"http://127.0.0.1:{server.port}/")
    tab.locator("#now").fill("2027-03-10T09:00")
    return tab


def click(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def held(page, slot):
    return page.locator(".held tr", has_text=slot)


def submit(page, **fields):
    for name, text in fields.items():
        page.locator(f"dialog [name={name}]").fill(text)
    page.locator("dialog .primary").click()


def open_slot(page, slot):
    page.get_by_role("tab", name="Ontology").click()
    click(page, slot)


def test_the_page_has_a_strict_policy_and_serves_only_its_own_files(api):
    policy = api.ask("GET", "/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert api.ask("GET", "/playground/main.js").headers["Content-Type"].startswith("text/javascript")
    assert api.ask("GET", "/playground/routes.py").status == 404


def test_a_conversation_shows_state_evidence_and_attention_and_outlives_a_reload(page):
    say(page, "👋🏽 hello 😀 I want a thai restaurant")
    say(page, "four people", system="🍜 For how many people?")
    for _ in range(2):
        expect(page.locator(".bubble mark").first).to_have_js_property("textContent", "thai")
        expect(page.locator(".turn").last.locator(".user mark")).to_have_text("four")
        expect(page.locator(".held strong")).to_have_text(["thai", "4"])
        expect(held(page, "restaurant-people").locator(".sure")).to_contain_text("%")
        cell = page.locator(".attention td[title^='restaurant-people on “four”']")
        assert float(cell.evaluate("cell => cell.style.getPropertyValue('--p')")) > 0.5
        page.reload()


def test_markup_stays_text(page):
    markup = "<b id=bold>thai</b> &amp; <i>"
    say(page, markup, system=markup)
    expect(page.locator(".bubble")).to_have_text([markup, markup])
    open_slot(page, "restaurant-food")
    click(page, "Add values")
    submit(page, values=markup)
    expect(page.locator("#listing strong").last).to_have_text(markup)
    expect(page.locator("#bold")).to_have_count(0)


def test_one_click_lists_a_value_and_replays_and_undo_takes_it_back(page, store):
    store.remove_value("restaurant-food", "korean")
    say(page, "I want a korean restaurant")
    click(page, "List korean in restaurant-food")
    expect(page.get_by_role("status")).to_contain_text("Listed “korean” in restaurant-food. Replayed 1 turn")
    expect(held(page, "restaurant-food")).not_to_contain_text("unlisted")
    assert store.search("korean", "restaurant-food")[0].how == "key"
    click(page, "Undo")
    expect(held(page, "restaurant-food")).to_contain_text("unlisted")


def test_undo_spares_a_later_edit_by_someone_else(page, store):
    open_slot(page, "restaurant-food")
    click(page, "Remove thai")
    expect(page.get_by_role("status")).to_contain_text("Removed “thai”")
    revision = store.add_value("restaurant-food", "polish").revision
    click(page, "Undo")
    expect(page.get_by_role("alert")).to_contain_text("edited since")
    assert store.snapshot().revision == revision


def test_a_rejection_is_explained_and_goes_once_the_slot_allows_it(page):
    say(page, "book a restaurant table for 30 people")
    expect(page.get_by_label("Rejected")).to_contain_text("outside the slot's bounds")
    expect(page.locator("mark.rejected")).to_have_text("30")
    open_slot(page, "restaurant-people")
    click(page, "Edit slot")
    submit(page, max="40")
    expect(page.get_by_role("status")).to_contain_text("Replayed 1 turn: 1 changed")
    expect(page.locator(".chip")).to_have_text("people = 30")


def test_a_slot_of_any_type_keeps_its_shared_list_when_edited(page, store):
    store.edit_slot("hotel-people", values_from="restaurant-people")
    page.reload()
    open_slot(page, "hotel-people")
    click(page, "Edit slot")
    submit(page, max="10")
    expect(page.get_by_role("status")).to_contain_text("Changed hotel-people")
    assert store.snapshot().slots["hotel-people"].values_from == "restaurant-people"


def test_a_corrected_conversation_is_a_test_that_dst_eval_reads(page, served, tmp_path):
    say(page, "I want a thai restaurant")
    say(page, "four people", system="For how many people?")
    say(page, "somewhere in the north")
    page.locator(".turn").nth(1).click()
    click(page, "Correct")
    click(page, "Add a value")
    page.keyboard.type("restaurant-date")
    page.keyboard.press("Tab")
    page.keyboard.type("purple\n")
    expect(page.locator("dialog").get_by_role("alert")).to_contain_text("restaurant-date")
    page.get_by_label("Value", exact=True).last.fill("tomorrow")
    submit(page)
    expect(page.get_by_label("Your correction")).to_contain_text("should be 2027-03-11, not unset")
    click(page, "Save as test")
    with page.expect_download() as saving:
        submit(page, name="dinner")
    saving.value.save_as(file := tmp_path / saving.value.suggested_filename)

    first = {"restaurant-food": "thai"}
    second = first | {"restaurant-people": "4", "restaurant-date": "2027-03-11"}
    states = [turn.get("state") for turn in json.loads(file.read_text("utf-8"))["turns"]]
    assert states == [first, None, second, second | {"restaurant-area": "north"}]
    command = [sys.executable, "-m", "cli.main", "eval", file, "--json", "--db", served[2]]
    report = json.loads(subprocess.check_output(command))
    assert report["joint_goal_accuracy"] == pytest.approx(1 / 3, abs=0.001)
    assert (report["worst"][0]["id"], report["unfit_labels"]) == ("dinner", [])


def test_a_list_is_imported_paged_searched_and_edited(page, store):
    page.get_by_role("tab", name="Ontology").click()
    click(page, "Add slot")
    submit(page, id="depot-bay", description="loading bay")
    click(page, "depot-bay")
    click(page, "Import")
    content = "\n".join(["Harbour/East #1", *(f"bay {n}" for n in range(119))]).encode()
    page.locator("dialog input").set_input_files({"name": "bays.txt", "mimeType": "", "buffer": content})
    submit(page)
    expect(page.locator("#listing li")).to_have_count(50)
    click(page, "Last")
    expect(page.locator("#listing")).to_contain_text("101 to 120")
    page.get_by_label("Search values").fill("harbor east 1")
    click(page, "Rename Harbour/East #1")
    submit(page, name="Quay")
    expect(page.locator("dialog")).to_have_count(0)
    page.get_by_label("Search values").fill("quay")
    click(page, "Add a synonym of Quay")
    submit(page, synonym="dockside")
    expect(page.get_by_role("status")).to_contain_text("“dockside” now means “Quay”")
    match = store.search("dockside", "depot-bay")[0]
    assert (match.value, match.how) == ("Quay", "key")


def test_a_turn_that_fails_says_why_and_is_not_lost(page):
    page.locator("#user").fill(text := "a" * 10_001)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("10,001 characters")
    expect(page.locator("#user")).to_have_value(text)
    page.context.set_offline(True)
    page.locator("#user").fill("hello")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
    page.context.set_offline(False)
    page.keyboard.press("Enter")
    expect(page.locator(".bubble")).to_have_text(["hello"])


def test_it_works_by_keyboard_on_a_narrow_dark_screen(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    page.locator("#user").focus()
    page.keyboard.type("I want a thai restaurant\n")
    page.keyboard.press("ArrowUp")
    page.keyboard.type("For how many people?\nfour people\n")
    expect(page.locator(".held strong")).to_have_text(["thai", "4"])
    for key in ("Shift+Tab", "Shift+Tab", "ArrowUp"):
        page.keyboard.press(key)
    expect(page.locator(".held strong")).to_have_text(["thai"])
    expect(page.locator(".turn").first).to_be_focused()
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 19, 24)")
    assert page.evaluate("() => document.documentElement.scrollWidth") == 360
    page.keyboard.press("Control+k")
    page.keyboard.type("sushi")
    expect(page.locator("#listing strong").first).to_have_text("japanese")
    assert page.evaluate("() => document.documentElement.scrollWidth") == 360


def test_each_token_is_asked_for_when_it_is_needed(tab, tmp_path):
    with Server(tmp_path, DST_TRACK_TOKEN="to-track", DST_EDIT_TOKEN="to-edit") as server:
        tab.goto(f"http://127.0.0.1:{server.port}/")
        submit(tab, track="wrong")
        expect(tab.locator("dialog")).to_contain_text("That token was refused")
        submit(tab, track="to-track")
        expect(tab.locator("#revision")).to_have_text("ontology revision 1")
        say(tab, "I want a korean restaurant")
        click(tab, "List korean in restaurant-food")
        expect(tab.locator("dialog")).to_contain_text("needs the server's editing token")
        submit(tab, edit="to-edit")
        expect(tab.locator("#revision")).to_have_text("ontology revision 2")
