"""Programs written against these names and arguments must keep working. Add; never change."""

import inspect
import re

import pytest

import battleforge as bf
from tests.support import ROOT

SIGNATURES = {
    "load": "source",
    "save": "value, path",
    "simulate": "design, n=2000, seed=0, bots='greedy', *, threads=None, units=True, progress=True",
    "report": "design, n=10000, seed=0, bots='greedy'",
    "play": "game, bots=None, *, first=None, seed=None",
    "edit": "design=None",
    "exact.area_damage": "design",
    "exact.damage_curves": "design",
    "exact.healing": "design",
    "exact.hits_to_defeat": "design",
    "exact.minimum_damage": "design",
    "exact.stat_bounds": "design",
    "plots.area_damage": "table, ability=None, *, ax=None",
    "plots.damage_curves": "table, source=None, *, ax=None",
    "plots.healing": "table, ability=None, *, ax=None",
    "plots.hits_to_defeat": "table, stats='default', *, ax=None",
    "plots.match_length": "matches, *, ax=None",
    "plots.minimum_damage": "table, *, ax=None",
    "plots.outcomes": "matches, *, ax=None",
    "plots.stat_bounds": "table, *, ax=None",
    "plots.units": "table, metric='damage_dealt', *, ax=None",
}


def test_the_public_functions():
    found = {}
    for prefix, module in (("", bf), ("exact.", bf.exact), ("plots.", bf.plots)):
        for name in module.__all__:
            if inspect.isfunction(function := getattr(module, name)):
                parameters = inspect.signature(function).parameters.values()
                bare = inspect.Signature([p.replace(annotation=p.empty) for p in parameters])
                found[prefix + name] = str(bare)[1:-1]
    assert found == SIGNATURES


def test_the_public_errors():
    for name in ("FileFormat", "IllegalAction", "InvalidDesign", "UnknownCatalog"):
        assert issubclass(getattr(bf, f"{name}Error"), bf.BattleForgeError)


PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_docs_examples_run_and_their_links_lead_somewhere(page, folder):
    text = page.read_text(encoding="utf-8")
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(example, {})
    for target in re.findall(r"\]\(([^)#]+)", text):
        assert (page.parent / target).exists(), target
