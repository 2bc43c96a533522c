from playwright.sync_api import expect

import battleforge as bf
from tests.browser.lab import BoardPage
from tests.browser.studio import StudioPage

NEW_LIST = 'import battleforge as bf\nbf.edit(bf.load("borderlands").new_list("Mine", 300))'
ONE_BLADE = """import battleforge as bf
blade = {"name": "Blade", "points": 3, "equips": 1, "max": 2, "weapons": ["sword"]}
catalog = bf.load("borderlands").tweak({"units.rangers.groups.extra": {"options": {"b": blade}}})
army = catalog.new_list("Scouts", 150).add_detachment("patrol")
bf.edit(army.add_unit(0, "rangers", 2, {"bow": 1}))"""


def test_a_valid_list_is_built_by_clicking_and_played(lab):
    lab.run(NEW_LIST)
    builder = StudioPage(lab)
    total, verdict = (builder.root.locator(each) for each in (".bf-total b", ".bf-verdict"))

    def shows(points, units, faults):
        """Rows and faults move the buttons, so the next click waits for them too."""
        expect(total).to_have_text(str(points))
        expect(builder.root.locator(".bf-unit-name:visible")).to_have_count(units)
        expect(builder.root.locator(".bf-fault")).to_have_count(faults)

    def buy(label, *outcome):
        builder.press(label)
        shows(*outcome)

    buy("Warband", 0, 0, 3)
    builder.root.locator(".bf-offers").get_by_role("button", name="Captain").click()
    shows(65, 1, 2)
    buy("Crossbow", 75, 1, 2)
    buy("Raiders", 135, 2, 1)
    expect(builder.root.locator(".bf-fault")).to_contain_text("must spend at least 75")
    lab.screenshot("builder-unfinished")
    builder.root.locator(".bf-models").get_by_title("More").click()
    shows(165, 2, 0)
    buy("Swords", 177, 2, 0)
    buy("Champion", 247, 3, 0)
    lab.page.keyboard.press("Control+z")
    shows(177, 2, 0)
    buy("Rangers", 219, 3, 0)
    expect(verdict).to_have_text("Valid")

    lab.page.set_viewport_size({"width": 800, "height": 900})
    inspector = builder.root.locator(".bf-inspector")
    expect(inspector).to_contain_text("Bows")
    assert inspector.evaluate("panel => panel.scrollHeight <= panel.clientHeight")
    builder.open("Roster")
    name = builder.root.locator(".bf-sheet td b").first
    expect(name).to_have_text("Captain")
    assert name.evaluate("name => name.getClientRects().length") == 1  # lines
    lab.page.set_viewport_size({"width": 1280, "height": 900})

    builder.press("Save", "Save here")
    expect(builder.status).to_contain_text("mine.json")
    army = bf.load(lab.workspace / "data/mine.json")
    assert (army.cost().total, army.validate()) == (219, [])

    builder.press("Print")
    printed = lab.page.frame_locator("iframe.bf-printing")
    expect(printed.locator(".bf-banner")).to_contain_text("219 of 300 points")

    builder.root.locator(".bf-opponents select").first.select_option(label="Red Company")
    builder.press("Playtest")
    battle = army.against(bf.load("red-company"), bf.load("ruins"))
    board = BoardPage(lab, battle)
    captain = battle.teams["mine"].units[0]
    expect(board.root.get_by_role("button", name="End turn")).to_be_enabled()
    board.click(captain.at)
    board.click((captain.at[0], captain.at[1] - 1))
    expect(board.log.first).to_contain_text("Captain moves")
    lines = board.log.count()
    board.press("End turn")
    board.log.nth(lines + 2).wait_for()
    lab.screenshot("builder-playtest")


def test_an_option_for_one_model_is_noted_and_copied_as_text(lab):
    lab.page.context.grant_permissions(["clipboard-read"])
    lab.run(ONE_BLADE)
    builder = StudioPage(lab)
    verdict, inspector = (builder.root.locator(each) for each in (".bf-verdict", ".bf-inspector"))
    expect(verdict).to_have_text("Cannot fight")
    lab.screenshot("builder-cannot-fight", builder.root)
    inspector.locator(".bf-models").get_by_title("More").dblclick()
    expect(inspector).to_contain_text("Equips 1 of 4 models")
    expect(verdict).to_have_text("Valid")
    builder.press("Blade")
    expect(inspector.locator(".bf-profiles > div")).to_have_text(["bow, sword", "bow"])
    inspector.get_by_placeholder("Notes on this unit").fill("Keep to the trees")
    builder.open("Text")
    expect(builder.root.locator(".bf-plain")).to_contain_text("Keep to the trees")
    builder.button("Copy").press("Enter")
    expect(builder.button("Copied")).to_be_visible()
    copied = lab.page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith("Scouts (103 of 150 points)\nBorderlands 1.1, 4 models, valid\n")
    assert copied.endswith("(103): Bows, Blade (on 1 of 4)\n  Keep to the trees\n")
    lab.screenshot("builder-text", builder.root)
