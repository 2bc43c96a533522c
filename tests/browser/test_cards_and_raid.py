import re

from playwright.sync_api import expect

import battleforge as bf
from battleforge.cards.picture import layout
from battleforge.core.drawing.palette import GOLD, GREEN, INK, PANEL
from battleforge.raid.picture import floor_plan
from battleforge.raid.picture.floor_plan import Spot
from battleforge.widgets.raid.camera import Camera
from tests.browser.lab import ROOM_TO_SCROLL, START
from tests.browser.match_page import MatchPage, in_view
from tests.browser.studio import StudioPage, opened
from tests.support import FIXTURES


def test_a_fight_is_played_to_its_end_by_clicking(lab):
    end = bf.simulate(bf.load("sand-wraith"), 1, seed=2, bots="search").replay(0)
    assert end.winner == "hero"
    lab.run(START + f'bf.play(bf.load("sand-wraith"), seed={end.seed})', ROOM_TO_SCROLL)
    view, fight = MatchPage(lab), end.design.start(seed=end.seed)
    view.check_layout("cards-start")
    view.click(*layout.PILES["draw_pile"].centre)
    view.wait_for_colour((layout.HAND.x + 5, layout.HAND.centre[1]), PANEL)
    lab.screenshot("cards-pile")
    view.click(*layout.HAND.centre)
    for number, action in enumerate(end.history):
        if action.kind == "end":
            view.press("End turn")
        else:
            card = layout.card_areas(len(fight.hand))[fight.hand.index(action.card)]
            view.click(card.x + 20, card.centre[1])
            view.wait_for_colour((card.x - 2, card.centre[1]), GOLD)
            if number == len(end.history) // 2:
                lab.screenshot("cards-selected")
            view.click(*layout.ENEMY.centre)
        fight = fight.apply(action)
        expect(view.log).to_have_count(len(fight.log))
        expect(view.log.first).to_have_text(fight.log[-1])
    view.wait_for_colour((layout.TRAY.x, layout.HAND.centre[1]), GOLD)  # the banner's edge
    view.check_layout("cards-victory")
    view.press("Restart")
    expect(view.log).to_have_count(0)


def test_a_run_is_played_with_the_keyboard(lab):
    changes = {"floors": [{"rest": 30}, {"fight": "boss"}], "pools.boss": [["slag", "slag"]]}
    changes["heroes.stoker.deck"] = {"swing": 6}
    run = f"bf.load({str(FIXTURES / 'kiln-run.toml')!r}).tweak({changes})"
    lab.run(START + f"bf.play({run}, seed=1)", ROOM_TO_SCROLL)
    view = MatchPage(lab, corner=INK)
    view.click(2, 2)
    lab.page.keyboard.type("1 ")
    expect(view.log.first).to_contain_text("upgrades swing")
    lab.hold("1")  # which picks up a card, and does not go on to play it
    lab.page.keyboard.type("2")
    expect(view.log.first).to_contain_text("slag 2 loses")
    lab.hold("e")
    expect(view.log).to_have_count(3)
    view.check_layout("cards-run")


def test_a_card_of_a_run_gets_a_formula_and_is_saved(lab):
    studio, path = opened(lab, "kiln-run", {"floors": [{"fight": "easy"}]})
    studio.open("Cards")
    value = studio.field("value")
    value.locator("textarea").fill("")
    lab.page.keyboard.type("2 * unit.blok")  # the slider goes, and the box keeps the focus
    expect(value.locator(".bf-mistake")).to_contain_text("Did you mean block?")
    expect(value.locator(".widget-slider")).to_be_hidden()
    for key in ("ArrowLeft", "c", "Enter"):
        lab.page.keyboard.press(key)
    expect(value.locator(".bf-mistake")).to_have_count(0)
    lab.double_press(studio.button("Add effect"))
    studio.field("type").last.locator("select").select_option(label="move card")
    expect(studio.field("pick")).to_be_visible()
    assert studio.final_figure("floor") == "1.0"
    lab.screenshot("card-studio", studio.root)
    studio.press("Save", "For this run only")
    expect(studio.status).to_contain_text("Saved")
    hit, move = bf.load(path).encounter.cards["swing"].effects
    assert (hit.value, move.source, move.to) == ("2 * unit.block", "hand", "discard")


def test_a_dungeon_is_edited_and_a_whole_cycle_is_played_by_clicking(lab):
    lab.run(START + 'bf.edit(bf.load("starter-dungeon"))', ROOM_TO_SCROLL)
    page, studio = lab.page, StudioPage(lab)
    studio.open("Party")
    studio.type("spread", 0)
    studio.type("rooms_per_second", 0.3)
    expect(studio.metrics).to_contain_text("raids repelled")
    steady = bf.simulate(bf.load("starter-dungeon").tweak({"party.spread": 0}), 1)
    gold = studio.root.locator('[data-metric="gold"] b')
    expect(gold).to_have_text(str(steady.matches["gold"][0]))
    studio.press("Playtest")
    view, camera = MatchPage(lab), Camera.fitting(floor_plan.bounds(8), (0.5, 2.5))
    top = view.root.locator(".bf-top")
    view.check_layout("raid-start")

    view.press("Hall")
    view.click(*in_view(camera, *floor_plan.spot_area(Spot("door", 3)).centre))
    view.press("Monsters", "Troll")
    view.click(*in_view(camera, *floor_plan.room_area(3).centre))
    expect(top).to_contain_text(re.compile(r"Preparation\s+20 gold\s+Cycle 0"))

    view.press("Start Raid")
    expect(view.root.locator(".bf-percent")).not_to_have_text("0%")
    view.press("Pause")
    expect(view.button("Go on")).to_be_visible()
    expect(view.button("Traps")).to_be_disabled()
    percent = view.root.locator(".bf-percent").inner_text()
    view.check_layout("raid-running")
    assert view.root.locator(".bf-percent").inner_text() == percent

    bounds = floor_plan.bounds(8)
    page.mouse.move(*view.point(500, 300))
    page.mouse.down()
    page.mouse.move(*view.point(400, 330), steps=3)
    page.mouse.up()
    page.keyboard.press("d")
    page.keyboard.press("ArrowUp")
    page.mouse.wheel(0, -250)
    camera = camera.panned(148, -78, bounds).zoomed(2**0.5, (400, 330), (0.5, 2.5), bounds)

    view.press("4x", "Go on")
    results = view.root.locator(".bf-results")
    expect(results).to_contain_text("Raid repelled: 300 gold won")
    room = floor_plan.room_area(3)
    edge = in_view(camera, room.x, room.y + 60)
    page.wait_for_function(  # near there, since the pointer moves by whole pixels
        """([x, y, wanted]) => {
            const context = document.querySelector('.bf-board canvas').getContext('2d');
            const strip = context.getImageData(2 * x - 12, 2 * y, 24, 1).data;
            return strip.join().includes(wanted.join());
        }""",
        arg=[*edge, list(bytes.fromhex(GREEN[1:]))],
    )
    view.check_layout("raid-results")
    view.press("Continue")
    expect(top).to_contain_text(re.compile(r"Preparation\s+320 gold\s+Cycle 1"))
    expect(view.button("Traps")).to_be_enabled()
