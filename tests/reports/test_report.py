import re
from html.parser import HTMLParser

import pytest

import battleforge as bf
from battleforge.reports.tactics.findings import findings
from tests.support import MARKUP, arena, unit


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
    report = bf.report(ford, n=400, seed=5)
    html = report.save(tmp_path / "ford.html").read_text(encoding="utf-8")
    page = Page(html)
    assert re.findall("<h2>(.*)</h2>", html) == [
        "Outcomes",
        "Skill ladder",
        "Match length",
        "Units",
        "Stat bounds",
        "Damage and healing",
        "Hits to defeat",
        "Method",
    ]
    share, low, high = bf.simulate(ford, 400, 5).summary().loc["win_share.wardens"]
    assert f"{share:.1%} ({100 * low:.1f} to {100 * high:.1f})" in page.text
    assert all(words in page.text for words in ("greedy v2", "raiders first", "45.0% to 55.0%"))
    assert "search v1 scores" in page.text
    assert "score against the level below (an undecided match counts as half)" in page.text
    assert not [
        tag for tag, attributes in page.tags if tag in ("script", "link") or "href" in attributes
    ]
    sources = [attributes["src"] for _, attributes in page.tags if "src" in attributes]
    assert len(sources) > 10
    assert all(source.startswith("data:image/png") for source in sources)
    with pytest.raises(bf.BattleForgeError, match=r"must end in \.html"):
        report.save(tmp_path / "ford.toml")


def test_a_designers_text_stays_text(clearing):
    odd = clearing.tweak(
        {
            "name": MARKUP,
            "abilities.heal.label": MARKUP,
            f"archetypes.{MARKUP}": clearing.catalog.archetypes["scout"],
            "units.r4.archetype": MARKUP,
            "units.r1.id": MARKUP,
        }
    )
    odd = odd.tweak({"teams": {MARKUP: odd.teams["red"], "blue": odd.teams["blue"]}})
    report = bf.report(odd, n=20)
    page = Page(report.html)
    assert MARKUP in page.text
    assert not [
        tag
        for tag, attributes in page.tags
        if "onerror" in attributes or attributes.get("src", "").startswith("x")
    ]
    assert [tag for tag, _ in Page(report._repr_html_()).tags] == ["iframe"]


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_tweaked_design_says_so_and_odd_names_raise_no_warning(ford):
    long_names = {
        f"archetypes.{'竜' * 3}{'x' * 60}{n}": ford.catalog.archetypes["scout"] for n in range(2)
    }
    report = bf.report(
        ford.tweak({"archetypes.striker.attack": 4, "name": "渡し場", **long_names}), n=10
    )
    assert "渡し場 (tweaked)" in report.html
    assert "standard catalog, with changes." in report.html
    nerfed = bf.report(ford.tweak({"archetypes.striker.attack": 4}), n=10)
    assert "with archetypes.striker.attack = [3, 5]." in nerfed.html


def test_a_bare_design_and_a_single_undecided_match():
    scenario = arena([unit("r1", "scout", 0, 0)], [unit("b1", "scout", 7, 7)], max_rounds=1)
    scenario = scenario.tweak(
        {"abilities": {}, "archetypes": {"scout": scenario.catalog.archetypes["scout"]}}
    )
    assert "No match was decided" in bf.report(scenario, n=1).html


def test_findings_follow_the_data():
    def said(red, blue):
        return " ".join(findings(bf.simulate(arena([red], [blue], ["...."]), 200)))

    duel = said(unit("r1", "striker", 0, 0), unit("b1", "striker", 1, 0))
    assert "Neither team is clearly favoured" in duel
    assert "Going first is an advantage" in duel
    assert "coin toss" in duel
    lopsided = said(unit("r1", "scout", 0, 0), unit("b1", "striker", 1, 0))
    assert "Team blue is favoured" in lopsided
    assert "Going first" not in lopsided
