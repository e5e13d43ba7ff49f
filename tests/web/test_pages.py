"""The pages, in Chromium."""

import pytest
from playwright.sync_api import expect

FLAT = "Fasteners > Washers > Flat"
MARKUP = "<img src=x onerror=\"document.title='run'\"><b>asdf</b>"

expect.set_options(timeout=20_000)


@pytest.fixture
def visit(browser, server):
    """Opens a page as a reviewer. Afterwards, checks that none had an error or left the server."""
    faults, contexts = [], []

    def open_page(reviewer, path="/"):
        contexts.append(browser.new_context())
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda sent: sent.url.startswith(server.url) or faults.append(sent.url))
        page.goto(server.url + path)
        if path != "/":
            page.wait_for_selector("body[aria-busy=false]")
            page.click("#who")
        page.fill("#reply", reviewer)
        press(page, "Enter")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


def press(page, key):
    page.keyboard.press(key)
    page.wait_for_selector("body[aria-busy=false]")


def test_every_answer_has_a_key_and_can_be_undone(desk, visit):
    desk.put(("k", MARKUP, MARKUP, MARKUP, {MARKUP: MARKUP}))
    page = visit("ann")
    expect(page.locator("#part h1")).to_have_text(MARKUP)
    second = page.locator("#candidates .path").nth(1).inner_text().replace("›", ">")

    def check_and_undo(category, answer):
        expect(page.locator("#finished")).to_be_visible()
        assert not page.locator("main img").count()
        assert desk.shown("k")[0] == category
        assert desk.query("SELECT answer, reviewer FROM verdicts_in_force") == [(answer, "ann")]
        press(page, "u")
        expect(page.locator("#item")).to_be_visible()
        assert "k" in desk.open() and not page.locator("main img").count()

    press(page, "2")
    check_and_undo(second, "category")
    press(page, "i")
    check_and_undo(None, "not_enough_information")

    press(page, "/")
    page.keyboard.type("zinc wash flat")
    page.keyboard.press("Enter")
    expect(page.locator("#tree")).to_contain_text("No category has every word.")
    page.keyboard.press("ArrowDown")
    press(page, "Enter")
    check_and_undo(FLAT, "category")

    page.locator("#tree [role=option]", has_text="Fasteners").click()
    branch = page.locator("#tree [role=option]", has_text="Washers")
    branch.hover()
    branch.get_by_text("Parent only").click()
    check_and_undo("Fasteners > Washers", "parent_only")

    page.keyboard.press("n")
    page.fill("#reply", "Widgets 1 s")
    press(page, "Enter")
    assert desk.query("SELECT note FROM verdicts_in_force") == [("Widgets 1 s",)]
    page.reload()
    page.wait_for_selector("body[aria-busy=false]")
    check_and_undo(None, "new_category")

    press(page, "s")
    expect(page.locator("#finished")).to_be_visible()
    press(page, "u")
    expect(page.locator("#item")).to_be_visible()


def test_a_group_takes_one_answer_and_leaves_another_reviewers_part_alone(desk, visit):
    desk.put(*((f"k{n}", "asdf", "ZQX12", "Qwx") for n in range(6)))
    ann, bob = visit("ann"), visit("bob")
    assert ann.inner_text("#part") != bob.inner_text("#part")
    expect(bob.locator("#alike label")).to_have_count(4)

    press(bob, "g")
    bob.locator("#alike input").first.uncheck()
    expect(bob.locator("#group h2")).to_contain_text("3 ticked")
    press(bob, "Enter")
    assert desk.query("SELECT count(*), count(DISTINCT judgement) FROM verdicts_in_force") == [
        (4, 1)
    ]
    assert ann.locator(".facts > span").last.inner_text().removeprefix("Id") in desk.open()
    press(bob, "u")
    assert len(desk.open()) == 6


def test_an_audit_has_no_default_answer_and_any_part_can_be_corrected(desk, visit):
    part = desk.certain(1)[0]
    desk.put(part, audited=True)
    before = desk.shown(part[0])
    page = visit("ann")
    expect(page.locator("#reason")).to_contain_text("Audit")
    assert "%" not in page.inner_text("#candidates") and "▾" not in page.inner_text("#tree")
    press(page, "Enter")
    assert desk.open("audit")

    page = visit("bob", f"/part?id={part[0]}")
    page.fill("#find", "flat wash")
    page.dispatch_event("#find", "keydown", {"key": "Enter", "isComposing": True})
    page.wait_for_selector("body[aria-busy=false]")
    assert desk.shown(part[0]) == before
    press(page, "Enter")
    assert desk.shown(part[0]) == (FLAT, "accepted", "person")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#decision")).to_contain_text("by the model")
    assert desk.shown(part[0]) == before
