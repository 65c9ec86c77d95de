"""Each test has a forum and an account of its own, on one server."""

import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import Route, expect

from neat.corpus.records import AnswerRecord
from neat.workflows.access.sign_in import for_visitor, sign_in
from neat.workflows.accounts import add_account
from neat.workflows.annotating import answer_post
from neat.workflows.labelling.thread_view import Purpose, post_card
from neat.workflows.labels import current_answers, get_target, training_labels
from neat.workflows.project import open_project
from neat.workflows.reading.find_mentions import update_mentions
from neat.workflows.review import decide
from neat.workflows.selection import PostFilter, select_posts
from neat.workflows.spans import mark_span
from neat.workflows.storage.post_index import post_index
from neat.workflows.study import set_guideline
from pages.server.guard import cookie_name
from tests.annotation_support import answer_both, person
from tests.browser.workbench_support import (
    drag_over,
    focused,
    focused_id,
    open_screen,
    serious_findings,
    wait_until_ready,
)
from tests.harness import Server, wait_until_drawn
from tests.support import add_posts, wait_for

PASSWORD = "long enough"
MARKUP = (
    "**zebra** $5 and $6 <img src=x onerror=alert(1)> ![i](/i.png) [a](/b) :smile: :red[x] "
    ":material/home: `c` www.example.org a@example.org https://example.org -> -- <= # _d_ &amp;"
)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    project = open_project(tmp_path_factory.mktemp("workbench"), create=True)
    with Server(project.folder) as server:
        yield project, server
    project.close()


@pytest.fixture
def page(context):
    with context.new_page() as opened:
        yield opened


class Visit:
    def __init__(self, owner, server, page, name):
        add_account(owner, name, PASSWORD, "admin")
        token = sign_in(owner, name, PASSWORD)
        page.context.add_cookies([{"name": cookie_name(owner), "value": token, "url": server.url}])
        self.project, self.url, self.page = for_visitor(owner, token), server.url, page

    def add(self, *posts, **options):
        add_posts(self.project, *posts, source=self.project.actor.name, **options)
        return select_posts(self.project, PostFilter(source=self.project.actor.name)).tolist()

    def annotate(self, parameters=""):
        address = f"{self.url}/annotate?source={self.project.actor.name}&{parameters}"
        open_screen(self.page, address)

    def answers(self, *post_ids):
        return [each.answer for each in current_answers(self.project, post_ids=post_ids)]

    def own(self, post_id, field):
        return post_card(self.project, post_id, Purpose.BLIND).get(field, [])

    def told(self, text):
        expect(self.page.locator(".notice")).to_contain_text(text)


@pytest.fixture
def visit(served, page, request):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    yield Visit(*served, page, request.node.name[5:25].strip("_"))
    assert errors == []


@pytest.fixture
def network(page):
    """Set `fault` to disturb saves. Chromium can miss a route that is added to a loaded page."""
    state = SimpleNamespace(fault=None)
    page.route("**/api/answers", lambda route: (state.fault or Route.continue_)(route))
    return state


def in_one_thread(*texts):
    return [{"text": text, "thread_id": "t"} for text in texts]


def test_fast_typing_loses_no_key_and_undo_takes_back(visit, page):
    posts = visit.add(*(f"post {n}" for n in range(30)))
    visit.annotate()
    page.keyboard.type("yn" + "uy" + "x" + "s" + "yz" + "nn" + "yy" + "z" + "ny")
    visit.told("Side effect no (was yes), Coping yes")
    assert visit.answers(*posts) == "yes no unsure yes no no no no no yes".split()  # noqa: SIM905
    page.get_by_role("button", name="No to the rest").dblclick()
    page.keyboard.type("uu")
    visit.told("Coping unsure")
    assert visit.answers(*posts)[10:] == ["no", "no", "unsure", "unsure"]


def test_keys_work_after_any_click_and_the_history_shows_a_change(visit, page):
    def answer_the_second_question_first(keys):
        wait_until_ready(page)
        post_id = focused_id(page)
        page.keyboard.press("ArrowRight")
        page.keyboard.type(keys)
        wait_for(lambda: len(visit.answers(post_id)) == 2)
        expect(focused(page)).not_to_have_attribute("data-post", str(post_id))
        return visit.own(post_id, "own").answers

    visit.add(*(f"zebra number{n}" for n in range(12)))
    page.goto(f"{visit.url}/team")
    page.get_by_test_id("stSidebar").get_by_role("link", name="Annotate").click()
    assert answer_the_second_question_first("yn") == {1: "no", 2: "yes"}
    page.get_by_role("radio", name="Find the most").click()
    expect(page.locator(".stopping")).to_be_visible()
    assert answer_the_second_question_first("yu") == {1: "unsure", 2: "yes"}
    page.get_by_role("combobox", name="What to find").click()
    with page.expect_request("**/api/work"):
        page.get_by_role("option", name="Coping").click()
    assert answer_the_second_question_first("ny") == {1: "yes", 2: "no"}

    page.keyboard.press("h")
    page.get_by_label("Posts with this answer").select_option("unsure")
    expect(page.locator(".history li")).to_have_count(1)
    page.locator(".history button").click()
    page.keyboard.type("n")
    visit.told("Side effect no (was unsure)")
    page.get_by_label("Posts with this answer").select_option("changed")
    expect(page.locator(".history li")).to_contain_text(re.compile(r"no \(was unsure\).* 20\d\d"))
    page.get_by_label("Search my history").fill("giraffe")
    expect(page.locator(".history li")).to_have_text("No post matches.")
    page.keyboard.press("Escape")
    page.keyboard.press("h")

    page.set_viewport_size({"width": 390, "height": 750})
    page.reload()
    wait_until_ready(page)
    expect(page.get_by_role("button", name="Undo")).to_be_in_viewport()
    assert page.locator(".reading").bounding_box()["height"] > 350


def test_unfinished_work_survives_a_refresh_and_a_dropped_connection(visit, page, network):
    visit.add("one", "two", "three")
    visit.annotate()
    post_id = focused_id(page)
    page.keyboard.type("ym")
    page.keyboard.type("my note")
    page.reload()
    wait_until_ready(page)
    expect(page.get_by_role("button", name="Yes").first).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_label("Note on this post")).to_have_value("my note")

    network.fault = Route.abort
    page.keyboard.type("nyyyy")
    visit.told("Not saved yet")
    assert (focused_id(page), visit.answers(post_id)) == (post_id, [])
    page.goto("about:blank")
    network.fault = None
    visit.annotate()
    visit.told("Saved what was still unsent")
    assert visit.answers(post_id) == ["yes", "no"] and visit.answers(focused_id(page)) == []
    assert visit.own(post_id, "notes")[0]["text"] == "my note"


def test_refused_saves_keep_the_answer_and_a_stale_tab_is_told(visit, page, network):
    (post_id,) = visit.add("only one")
    visit.annotate()
    network.fault = lambda route: route.fulfill(status=400, json={"error": "The disk is full."})
    page.keyboard.type("yy")
    visit.told("Not saved. The disk is full.")
    expect(page.locator('.question [aria-pressed="true"]')).to_have_text(["YYes", "YYes"])
    network.fault = None
    answer_both(visit.project, post_id, "no", "no")
    page.keyboard.press("Enter")
    visit.told("another tab. It now has: Side effect no, Coping no")
    assert visit.answers(post_id) == ["no", "no"]
    page.keyboard.type("yu")
    expect(page.get_by_text("Nothing to label right now")).to_be_visible()
    assert visit.answers(post_id) == ["yes", "unsure"]


def test_spans_snap_overlap_and_link_across_posts(visit, page):
    text = "👩‍👩‍👧 <b>$5</b> 𝒳\n\nZoloft gave me  muscle cramps.Then it passed"
    first, second = visit.add(*in_one_thread(text, "I can't praise magnésium enough"))
    visit.annotate(f"post={second}")
    assert page.locator(f'[data-post="{first}"] .text').text_content() == text
    for post_id, words, key, offered, marked in [
        (first, "scle cra", "1", "Side effect: muscle cramps", "“muscle cramps” as muscle cramps"),
        (first, "cramps.", "1", "Side effect: cramps", "“cramps” as cramps"),
        (second, "gnés", "3", "“magnésium”", "magnésium"),
    ]:
        drag_over(page, post_id, words)
        expect(page.locator(".span-tools")).to_contain_text(offered)
        page.keyboard.press(key)
        visit.told(marked)
        if words == "cramps.":
            page.keyboard.press("0")
            expect(page.get_by_role("button", name="Side effect: uncoded")).to_be_visible()
    page.keyboard.press("l")
    expect(page.locator(".span-tools")).to_contain_text("Click the label")
    page.locator(f'[data-post="{first}"] .span-label').first.click()
    expect(focused(page)).to_contain_text("“magnésium” → “muscle cramps” (in another post)")

    page.locator(f'[data-post="{first}"] .span-label').first.click()
    page.get_by_label("What it stands for").fill("queasy")
    page.keyboard.press("Enter")
    visit.told("Changed the span")
    assert serious_findings(page) == []
    page.keyboard.press("Delete")
    visit.told("Removed")
    expect(focused(page).locator(".links")).to_have_count(0)
    page.keyboard.press("z")
    expect(focused(page).locator(".links")).to_have_count(1)
    spans = [(text[s["start"] : s["end"]], s["concept"]) for s in visit.own(first, "spans")]
    assert spans == [("muscle cramps", "nausea"), ("cramps", "uncoded")]


def test_one_key_accepts_or_dismisses_a_suggestion(visit, page):
    (post_id,) = visit.add("🙂 Metformin gave me nausea, but no headache.")
    update_mentions(visit.project)
    visit.annotate()
    expect(focused(page).locator(".negated")).to_have_text("headache")
    page.keyboard.type("adf")
    visit.told("Flagged")
    spans = [(span["concept"], span["origin"]) for span in visit.own(post_id, "spans")]
    assert spans == [("metformin", "accepted"), ("nausea", "rejected")]
    expect(page.locator(".span-tools")).not_to_contain_text("Suggested")
    expect(focused(page).locator(".mention", has_text="nausea")).to_have_count(0)


def test_whole_threads_at_once(visit, page):
    posts = visit.add(*in_one_thread("one", "two", "three", "four"))
    visit.annotate("threads=true")
    page.keyboard.type("yn" + "j" + "yy")
    page.keyboard.press("Shift+X")
    visit.told("Saved 2 posts")
    assert [visit.answers(post_id)[0] for post_id in posts] == ["yes", "no", "yes", "no"]
    page.keyboard.press("z")
    visit.told("Took back")
    assert [len(visit.answers(post_id)) for post_id in posts] == [2, 0, 2, 0]


def test_reading_a_long_thread(visit, page):
    replies = [{"text": f"reply {n}", "thread_id": "t", "author": "[x](y)"} for n in range(1000)]
    posts = visit.add(*replies)
    thread = post_index(visit.project).thread[posts[0]]
    page.goto(f"{visit.url}/threads?thread={thread}&post={posts[700]}&query=replies+700")
    expect(focused(page).locator(".found")).to_have_text("700")
    expect(focused(page)).to_be_in_viewport()
    loaded = page.locator(".post").count()
    page.locator(".post").last.scroll_into_view_if_needed()
    expect(page.locator(".post").nth(loaded)).to_be_attached()
    assert loaded < 100
    focused(page).get_by_role("link", name="Label").click()
    wait_until_ready(page)
    assert focused_id(page) == posts[700] and "/annotate" in page.url


def test_users_text_stays_text(visit, page):
    post = {"text": f"{MARKUP}\n\n{MARKUP}", "title_length": len(MARKUP), "author": MARKUP}
    answers = [AnswerRecord("adr", "yes", MARKUP)]
    visit.add({**post, "board": MARKUP, "answers": answers}, keep_names=True)
    update_mentions(visit.project)
    main = page.get_by_test_id("stMain")

    def shows_as_typed(title):
        expect(title).to_contain_text("zebra")
        assert title.inner_text().replace("\u2060", "").strip() == MARKUP
        expect(main.get_by_text("<img src=x").last).to_be_visible()
        rendered = main.locator('img, code, .katex, a[href*="example.org"]')
        assert rendered.evaluate_all("found => found.map((each) => each.outerHTML)") == []

    page.goto(f"{visit.url}/threads?query=zebra+onerror")
    hit = main.locator('[class*="st-key-hits"] a p')
    shows_as_typed(hit)
    hit.click()
    expect(focused(page)).to_be_visible()
    shows_as_typed(main.locator("h1"))


def test_review_loses_no_key_and_no_reason_and_can_undo(visit, page):
    def decided():
        labels = (post_card(visit.project, post, Purpose.READ)["labels"][0] for post in posts)
        return [
            (d["answer"], d["note"]) if (d := each.get("decision")) else None for each in labels
        ]

    posts = visit.add("bad cramps", "fine now", "a rash", "all well")
    for post_id in posts:
        answer_post(person(visit.project, "<i>ann</i>"), post_id, {"adr": "yes"})
        answer_post(person(visit.project, "bob"), post_id, {"adr": "no"})
    mark_span(person(visit.project, "bob"), posts[0], 4, 10, "effect", text="cramps")
    page.goto(f"{visit.url}/team")
    page.get_by_test_id("stSidebar").get_by_role("link", name="Review").click()
    wait_until_ready(page)
    expect(page.locator(".person h2")).to_have_text(["<i>ann</i>", "bob"])
    expect(page.locator(".person .chip")).to_have_text(["✓Side effect: yes", "✕Side effect: no"])
    expect(page.locator(".person .span-label")).to_have_text(["Side effect"])
    page.keyboard.press("ArrowRight")
    expect(page.locator('.question[aria-current="true"]')).to_contain_text("Coping")
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("msays so\n" + "ynyu" + "z")
    visit.told("Took back your last decision")
    assert decided() == [("yes", "says so"), ("no", ""), ("yes", ""), None]
    assert focused_id(page) == posts[3] and f"post={posts[3]}" in page.url
    assert posts[0] in training_labels(visit.project, 1).post_ids
    assert visit.answers(posts[0]) == ["yes", "no"]
    assert serious_findings(page) == []

    page.get_by_role("radio", name="Decided").click()
    expect(focused(page)).to_have_attribute("data-post", str(posts[0]))
    page.get_by_role("button", name="Yes").first.click()
    visit.told("Decided yes")
    assert decided()[0] == ("yes", "says so")
    decide(visit.project, posts[0], "adr", "unsure")
    page.keyboard.type("ny")
    visit.told("changed meanwhile")
    assert decided()[0] == ("unsure", "")
    page.get_by_role("link", name="Who changed what").click()
    expect(page.get_by_role("textbox", name="Post")).to_have_value("p1")
    expect(page.locator("td", has_text="from yes to unsure")).to_be_attached()
    page.get_by_role("link", name="Changes to targets").click()
    page.get_by_role("link", name="Changes to answers").click()
    expect(page.get_by_role("textbox", name="Post")).to_have_value("")
    page.get_by_role("link", name="Review").click()
    page.get_by_role("radio", name="Agreement", exact=True).click()
    expect(page.get_by_text("too few shared posts")).to_be_visible()


def test_admins_edit_the_guideline_and_do_not_overwrite_each_other_unawares(visit, page):
    visit.add("one")
    page.goto(f"{visit.url}/study")
    wait_until_drawn(page)
    page.locator("textarea:visible").fill("Is it **$5** or $6?")
    name = page.get_by_role("textbox", name="Name in commands").first
    name.fill("two words")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("cannot name a target")).to_be_visible()
    assert get_target(visit.project, "adr").guideline is None
    name.fill("adr")
    page.get_by_role("button", name="Save").click()
    wait_for(lambda: "$6" in (get_target(visit.project, "adr").guideline or ""))
    menu = page.get_by_test_id("stSidebar")
    menu.get_by_role("link", name="Annotate").click()
    expect(page.locator(".guideline strong")).to_have_text("Is it **$5** or $6?")

    menu.get_by_role("link", name="Study").click()
    expect(name).to_be_visible()
    wait_until_drawn(page)
    field = page.locator("textarea:visible")
    field.fill("Mine?")
    set_guideline(visit.project, "adr", "Theirs?")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("somebody has just changed this")).to_be_visible()
    expect(page.locator("code")).to_contain_text("Theirs?")
    expect(field).to_have_value("Mine?")
    assert get_target(visit.project, "adr").guideline == "Theirs?"
    page.get_by_role("button", name="Save").click()
    wait_for(lambda: get_target(visit.project, "adr").guideline == "Mine?")
