import re
from base64 import b64decode
from html.parser import HTMLParser
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest
from typer.testing import CliRunner

import battleforge as bf
from battleforge.analysis.parameters.parameters import parameters_of
from battleforge.cli import app
from battleforge.reports.page.sections import outcome_section
from battleforge.reports.tactics.provenance import catalog_text
from battleforge.reports.tactics.reference import fielded_part
from benchmarks.balance import with_unused
from tests.support import MARKUP, arena, plain_bot, unit


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_the_page_is_whole_and_stands_alone(ford, tmp_path):
    report = bf.report(ford, n=1_250, seed=5)
    html = report.save(tmp_path / "ford.html").read_text(encoding="utf-8")
    page = Page(html)
    assert "Wardens Striker moves from" in page.text  # the replay goes by names
    assert re.findall("<h2>(.*)</h2>", html) == [
        "Skill",
        "Outcomes",
        "Matchups",
        "The map, or the units?",
        "Worth of abilities and units",
        "Which numbers matter",
        "Match length",
        "Units",
        "Heat maps",
        "A typical match",
        "Stat bounds",
        "Duels",
        "Damage and healing",
        "Hits to defeat",
        "Method",
    ]
    share, low, high = bf.simulate(ford, 1_250, 5).summary().loc["win_share.wardens"]
    assert f"{share:.1%} ({100 * low:.1f} to {100 * high:.1f})" in page.text
    assert all(words in page.text for words in ("greedy v3", "raiders first", "45.0% to 55.0%"))
    assert "casual players, with a score of" in page.text
    assert "In a score, an undecided match counts as half." in page.text
    assert page.text.index("Whoever begins wins") < page.text.index("Findings")
    assert "second bot" not in page.text
    assert not [tag for tag, _ in page.tags if tag in ("script", "link")]
    links = [attributes["href"] for _, attributes in page.tags if "href" in attributes]
    assert all(link.startswith(("#", "data:")) for link in links)
    assert parameters_of(ford).fingerprint() in page.text
    sources = [given[key] for _, given in page.tags for key in ("src", "srcset") if key in given]
    assert len(sources) > 10
    assert all(source.startswith("data:image/svg+xml") for source in sources)
    with pytest.raises(bf.BattleForgeError, match=r"must end in \.html"):
        report.save(tmp_path / "ford.toml")
    sheets = pd.read_excel(report.export(tmp_path / "ford.xlsx"), sheet_name=None)
    assert len(sheets) == len(report.tables) == len([*report.export(tmp_path / "csv").iterdir()])
    assert sheets["Targets"]["value"][0] == share
    outcomes = (tmp_path / "csv" / "Outcomes.csv").read_bytes()
    assert outcomes in [b64decode(link.partition(",")[2]) for link in links]


def test_a_designers_text_stays_text(clearing, tmp_path):
    odd = clearing.tweak(
        {
            "name": MARKUP,
            "abilities.heal.label": f"={MARKUP}\x07",
            f"archetypes.{MARKUP}": clearing.catalog.archetypes["scout"],
            "units.r4.archetype": MARKUP,
            "units.r1.id": MARKUP,
        }
    )
    odd = odd.tweak({"teams": {MARKUP: odd.teams["red"], "blue": odd.teams["blue"]}})
    report = bf.report(odd, n=20, baseline=clearing, commentary=MARKUP)
    page = Page(report.html)
    assert MARKUP in page.text
    assert not [
        tag
        for tag, attributes in page.tags
        if "onerror" in attributes or attributes.get("src", "").startswith("x")
    ]
    assert [tag for tag, _ in Page(report._repr_html_()).tags] == ["iframe"]
    for _, attributes in page.tags:
        if "src" in attributes:  # a picture that is not well formed would not show
            picture = ElementTree.fromstring(b64decode(attributes["src"].partition(",")[2]))
            assert not [each for each in picture.iter() if "img" in each.tag]
    book = openpyxl.load_workbook(report.export(tmp_path / "odd.xlsx"))
    labels = [c for sheet in book for row in sheet for c in row if str(c.value).startswith("=")]
    assert {cell.data_type for cell in labels} == {"s"}
    assert "<img" not in report.patch_notes


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_tweaked_design_says_so_and_odd_names_raise_no_warning(ford):
    long_names = {
        f"archetypes.{'竜' * 3}{'x' * 60}{n}": ford.catalog.archetypes["scout"] for n in range(2)
    }
    report = bf.report(
        ford.tweak({"archetypes.striker.attack": 4, "name": "渡し場", **long_names}), n=10
    )
    assert "渡し場 (tweaked)" in report.html
    assert "standard catalog, with Striker attack 5 -&gt; 4, 竜" in report.html
    nerfed = bf.report(ford.tweak({"archetypes.striker.attack": 4}), n=10)
    assert "with Striker attack 5 -&gt; 4." in nerfed.html


def test_a_bare_design_and_a_single_undecided_match():
    scenario = arena([unit("r1", "scout", 0, 0)], [unit("b1", "scout", 7, 7)], max_rounds=1)
    scenario = scenario.tweak(
        {"abilities": {}, "archetypes": {"scout": scenario.catalog.archetypes["scout"]}}
    )
    assert "No match was decided" in bf.report(scenario, n=1).html


def findings(design, n=500, **options):
    table = bf.report(design, n, **options).tables["Findings"]
    return dict(zip(table["finding"].str.partition(":")[0], table["second_bot"], strict=True))


@pytest.mark.usefixtures("undrawn")
def test_an_even_total_where_the_starter_wins_is_a_finding_and_a_mirror_points_to_matchups():
    duel = arena([unit("r1", "striker", 0, 0)], [unit("b1", "striker", 1, 0)], ["...."])
    report = bf.report(duel, 200)
    (start,) = report.tables["Findings"].to_dict("records")
    assert "even totals would not be balance" in start["finding"]
    assert (start["value"], start["second_bot"]) == (1, "agrees")
    assert "Neither team is clearly favoured" in report.html
    assert "bf.studies.matchups" in report.html


@pytest.mark.usefixtures("undrawn")
def test_a_lopsided_design_says_who_is_favoured_and_why():
    said = findings(arena([unit("r1", "scout", 0, 0)], [unit("b1", "striker", 1, 0)], ["...."]))
    assert said["Team blue is favoured"] == said["The units of blue are the stronger"] == "agrees"
    assert not [headline for headline in said if "first" in headline or "map" in headline]


@pytest.mark.usefixtures("undrawn")
def test_unequal_bots_are_not_taken_for_an_unfair_map():
    duel = arena([unit("r1", "striker", 0, 0)], [unit("b1", "striker", 3, 0)], ["...."])
    said = findings(duel, 250, bots={"red": "random"})
    assert said["Team blue is favoured"] == "disagrees"
    assert not [headline for headline in said if "map" in headline]


@pytest.mark.usefixtures("undrawn")
def test_a_planted_side_and_an_idle_ability_are_found():
    red, blue = unit("r1", "defender", 0, 0), unit("b1", "defender", 7, 0)
    said = findings(arena([red], [blue], ["........"], objective=[1, 0], rounds=1), 1_000)
    assert said["The map favours the side of red"] == "agrees"
    assert "Team red hardly uses Rally" in said


@pytest.mark.usefixtures("undrawn")
def test_a_finding_that_hangs_on_the_bot_is_marked():
    def idle(match, rng):
        return "end"

    scenario = arena([unit("r1", "scout", 0, 0)], [unit("b1", "striker", 1, 0)], max_rounds=9)
    assert findings(scenario, 40, bots=idle) == {"Matches go undecided": "disagrees"}


@pytest.mark.usefixtures("undrawn")
def test_a_list_with_baselines_has_patch_notes_and_shows_a_shared_catalog_once(
    ford, jaw_worm, monkeypatch
):
    monkeypatch.setattr("battleforge.analysis.findings.remedies.LEAST_SECONDS", 0)
    before = [ford, ford.tweak({"id": "short", "victory.rounds": 3}), jaw_worm]
    after = [each.tweak({"units.w1.speed": 1}) for each in before[:2]] + [jaw_worm]
    report = bf.report(after, 60, baseline=before, commentary="Too quick.\n\nSo: slower.")
    page = Page(report.html)
    assert [each.design for each in report.results] == after
    assert report.html.count("<h2>Stat bounds</h2>") == 1
    assert report.html.count("<h2>Before and after</h2>") == 3
    change = "w1 (defender) speed 3 -> 1, in Hold the Ford (ford) and Hold the Ford (short)"
    assert change in page.text
    assert f"- {change}" in report.patch_notes
    assert "> So: slower." in report.patch_notes
    assert report.tables["ford Findings"]["finding"][0].startswith("The patch lowers the win share")
    assert not report.tables["jaw-worm Findings"]["finding"].str.contains("patch").any()
    ids = [attributes["id"] for _, attributes in page.tags if "id" in attributes]
    assert len(ids) == len(set(ids))


@pytest.mark.usefixtures("undrawn")
def test_a_python_bot_gets_heat_maps_too(ford):
    html = bf.report(ford.tweak({"max_rounds": 3}), 2, bots=plain_bot).html
    (uri,) = re.findall(r'base64,([^"]*)" width="\d+" alt="Where team wardens stands', html)
    assert "#fbe56b" in b64decode(uri).decode()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"design": []}, "takes a design"),
        ({"baseline": "ford"}, "takes a design"),
        ({"commentary": 3}, "commentary must be text"),
        ({"executor": 2}, "executor must be"),
    ],
)
def test_bad_input_is_refused(ford, options, message):
    with pytest.raises(bf.BattleForgeError, match=message):
        bf.report(**{"design": ford} | options)


def premise(design):
    return catalog_text(design.catalog)


@pytest.mark.usefixtures("undrawn")
def test_a_catalog_from_a_workbook_is_named_with_what_differs(tmp_path):
    ford, standard = bf.load("ford"), bf.load("standard")
    bf.save(standard.tweak({"abilities.heal.value": 3}), tmp_path / "mine.xlsx")
    mine = ford.tweak({"catalog": bf.load(tmp_path / "mine.xlsx")})
    said = "from mine.xlsx, which differs from the standard catalog, with Heal value 5 -> 3."
    assert said in Page(bf.report(mine, 2).html).text
    further = premise(mine.tweak({"abilities.heal.range": 1}))
    assert further.endswith(f"{said} This scenario changes it further, with Heal range 2 -> 1.")
    bf.save(standard, tmp_path / "same.xlsx")
    same = ford.tweak({"catalog": bf.load(tmp_path / "same.xlsx")})
    assert "same.xlsx, which has the same numbers as the standard catalog" in premise(same)
    assert premise(ford) == "The numbers come from the standard catalog."


@pytest.mark.usefixtures("undrawn")
def test_entries_that_are_not_on_the_map_add_no_chart_and_no_row():
    ruins = bf.load("ruins").tweak({"max_rounds": 2})
    crowded = with_unused(ruins, 9, "archetypes", "abilities", "weapons", "terrain")
    plain, large = (fielded_part(each.catalog, [each]) for each in (ruins, crowded))
    assert plain == large
    report = bf.report(crowded, 2)
    assert "They leave out what is not on the map: 9 archetypes, 9 abilities," in report.html
    assert not any("spare" in table.to_csv() for table in report.tables.values())
    roster = report.tables["Roster"].set_index("unit")
    for each in ruins.start().units:
        assert roster["weapons"][each.id] == (", ".join(each.weapons) or "none")
        labels = ", ".join(map(ruins.catalog.ability_label, each.abilities))
        assert roster["abilities"][each.id] == (labels or "none")


@pytest.mark.usefixtures("undrawn")
def test_only_a_few_spare_cards_and_rooms_are_tried(jaw_worm, dungeon):
    decks = bf.report(with_unused(jaw_worm, 30, "cards"), 2).tables["One card more, or fewer"]
    assert decks["card"].nunique() <= len(jaw_worm.heroes[jaw_worm.hero].deck) + 8
    crowded = with_unused(dungeon, 30, "rooms")
    paths = [
        each.path for each in parameters_of(crowded).in_use([bf.simulate(crowded, 1).replay(0)])
    ]
    assert "monsters.goblin.cost" in paths
    assert sum("spare" in path for path in paths) <= 6


@pytest.mark.usefixtures("undrawn")
def test_warnings_are_on_the_page_and_in_each_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    design = bf.load("clearing").tweak({"abilities.heal.charges": 0})
    (warning,) = design.warnings()
    bf.save(design, "slip.toml")
    for command in ("simulate", "check", "report"):
        result = CliRunner().invoke(app, [command, "slip.toml", "-n", "2"])
        assert result.exit_code == 0
        assert warning.message in result.stderr
    assert warning.message in Page((tmp_path / "slip.html").read_text(encoding="utf-8")).text


@pytest.mark.usefixtures("undrawn")
def test_an_export_replaces_only_an_earlier_export(dungeon, tmp_path):
    report, mine = bf.report(dungeon.tweak({"cycles": 1}), 2), tmp_path / "mine.xlsx"
    assert report.export(report.export(tmp_path / "tables.xlsx")).exists()
    before = bf.save(bf.load("standard"), mine).read_bytes()
    with pytest.raises(bf.BattleForgeError, match=r"mine\.xlsx"):
        report.export(mine)
    page = tmp_path / "page.html"
    arguments = ["report", "ford", "-o", str(page), "--tables", str(mine)]
    assert CliRunner().invoke(app, arguments).exit_code == 2
    assert (mine.read_bytes(), page.exists()) == (before, False)


def test_a_report_that_would_take_hours_is_refused_at_once(ford):
    with pytest.raises(bf.BattleForgeError, match="allow_large=True"):
        bf.report(ford, 5_000_000)


def test_with_a_fixed_starter_no_figure_is_given_twice(ford):
    results = bf.simulate(ford.tweak({"first": "raiders"}), 20)
    words, _, table = outcome_section(results).blocks
    assert "for each starter" not in words
    assert "raiders first" not in [*table.rows.columns, *repr(results).split("  ")]
    assert "raiders" in table.data.index.get_level_values("first")  # an export keeps its rows
