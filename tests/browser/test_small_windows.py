"""What a person needs stays in view on a small laptop, with the file browser open."""

from playwright.sync_api import expect

import battleforge as bf
from tests.browser.lab import ROOM_TO_SCROLL, START
from tests.browser.studio import opened

SMALL_WINDOWS = [(1024, 768), (1280, 680)]
LARGEST_MAP = (
    "from battleforge.tactics.editing.resizing import resized\n"
    'ford = bf.load("ford").tweak({"rules.board_size": [8, 32]})\n'
    'bf.play(resized(ford, 32, 32, "right and bottom"))'
)
SAYS_MORE = "part => getComputedStyle(part, '::after').visibility === 'visible'"


def in_each_window(lab, name):
    """Yields the widget, scrolled to the top of the notebook."""
    widget = lab.page.locator(".bf-widget").first
    widget.locator(".bf-message").first.wait_for()
    lab.settle()
    for width, height in SMALL_WINDOWS:
        lab.resize(width, height)
        widget.evaluate("widget => widget.scrollIntoView()")
        lab.screenshot(f"small-{name}-{width}")
        yield widget


def assert_in_view(widget, *selectors):
    for selector in selectors:
        expect(widget.locator(selector).first).to_be_in_viewport(ratio=0.98)


def test_end_turn_stays_beside_a_board_of_any_size(lab):
    for name, cell in (("16", 'bf.play(bf.load("old-keep"))'), ("32", LARGEST_MAP)):
        lab.run(START + cell, ROOM_TO_SCROLL)
        for board in in_each_window(lab, f"board-{name}"):
            stage = board.locator(".bf-stage")
            area, button = stage.bounding_box(), board.get_by_text("End turn").bounding_box()
            assert button["x"] > area["x"] + area["width"]
            assert_in_view(board, ".bf-stage", ".bf-side")
            is_cut = stage.evaluate("stage => stage.scrollWidth > stage.clientWidth")
            says_so = stage.evaluate("stage => getComputedStyle(stage, '::after').height != '0px'")
            assert is_cut == says_so == (name == "32" and lab.page.viewport_size["width"] == 1024)


def test_the_other_games_and_the_builder_keep_their_controls_in_view(lab):
    for name, cell, parts in (
        ("cards", 'bf.play(bf.load("sand-wraith"))', ["canvas", "text=End turn"]),
        ("raid", 'bf.play(bf.load("starter-dungeon"))', ["canvas", ".bf-top", ".bf-shop"]),
        ("builder", 'bf.edit(bf.load("red-company"))', [".bf-toolbar", ".bf-tabs", ".bf-sidebar"]),
    ):
        lab.run(START + cell, ROOM_TO_SCROLL)
        for widget in in_each_window(lab, name):
            assert_in_view(widget, *parts)


def test_forms_stay_usable_and_say_when_there_is_more(lab):
    studio, _ = opened(lab, "frost-gate")
    lab.resize(*SMALL_WINDOWS[0])
    studio.scroll_into_view()
    studio.drag((5, 1))
    for page in ("Units", "Catalog"):
        studio.open(page)
        lab.screenshot(f"small-{page.lower()}")
        assert studio.field("health").locator(".noUi-base").bounding_box()["width"] > 50
    studio.open("Abilities")
    studio.press("venom")
    form = studio.root.locator(".bf-pages .bf-pages:visible")
    for widget in in_each_window(lab, "studio"):
        assert_in_view(widget, ".bf-toolbar", "canvas", ".bf-tabs", ".bf-balance")
        assert form.evaluate(SAYS_MORE)
    area = form.bounding_box()
    form.click(position={"x": area["width"] / 2, "y": area["height"] - 15})  # over a slider
    assert form.evaluate("form => form.scrollTop") > 0
    lab.settle()
    expect(studio.button("Undo")).to_be_disabled()
    form.evaluate("form => form.scrollTop = form.scrollHeight")
    lab.page.wait_for_function(f"part => !({SAYS_MORE})(part)", arg=form.element_handle())
    studio.open("Changes")
    assert not studio.root.locator(".bf-pages:visible").evaluate(SAYS_MORE)


def test_the_toolbar_and_a_question_with_many_answers_fit(lab):
    path = lab.workspace / f"notebooks/{lab.name}.toml"
    for rounds in range(20, 26):
        bf.save(bf.load(lab.workspace / "data/ford.toml").tweak({"max_rounds": rounds}), path)
    studio, _ = opened(lab, "ford")
    studio.press("Playtest", "Back to editing", "History")
    expect(studio.prompt.get_by_role("button")).to_have_count(6)
    for widget in in_each_window(lab, "history"):
        for button in widget.locator(":is(.bf-toolbar, .bf-prompt) button:visible").all():
            expect(button).to_be_in_viewport(ratio=0.9)
            assert button.evaluate("button => button.scrollWidth <= button.clientWidth")
    lab.double_press(studio.prompt.get_by_role("button").first)
    assert bf.load(path).max_rounds == 25
