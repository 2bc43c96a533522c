"""Programs written against these names and arguments must keep working. Add; never change."""

import inspect
import re
from operator import attrgetter
from pkgutil import resolve_name

import pytest
import typer

import battleforge as bf
from battleforge.cli import app
from tests.support import ROOT

SIGNATURES = {
    "compare": (
        "before, after, n=2000, seed=0, bots='greedy', "
        "*, precision=None, retrain=False, executor=None, progress=True, allow_large=False"
    ),
    "edit": "design=None",
    "load": "source",
    "play": "game, bots=None, *, first=None, seed=None, keep=None",
    "report": (
        "design, n=10000, seed=0, bots='greedy', "
        "*, baseline=None, commentary='', executor=None, progress=True, allow_large=False"
    ),
    "save": "value, path",
    "simulate": (
        "design, n=None, seed=0, bots='greedy', "
        "*, precision=None, threads=None, executor=None, units=True, progress=True"
    ),
    "sweep": (
        "design, values, n=2000, seed=0, bots='greedy', "
        "*, precision=None, retrain=False, executor=None, progress=True, allow_large=False"
    ),
    "train": (
        "design, seed=0, effort=1, *, start=None, threads=None, executor=None, progress=True"
    ),
    "tune": (
        "design, knobs, n=2000, seed=0, bots='greedy', "
        "*, trials=60, bands=None, retrain=False, executor=None, progress=True, allow_large=False"
    ),
    "exact.area_damage": "design",
    "exact.chance_to_defeat": "design, shots=10",
    "exact.checks": "design",
    "exact.damage_curves": "design, *, stat=None, target=None",
    "exact.duels": "design",
    "exact.expected_damage": "design",
    "exact.healing": "design",
    "exact.hits_to_defeat": "design",
    "exact.minimum_damage": "design",
    "exact.stat_bounds": "design",
    "imports.card_table": "source, base, *, sheet=None, encoding=None",
    "imports.tiled_map": (
        "source, base='standard', *, terrain=None, layers=None, crop=None, shift=None"
    ),
    "imports.unit_table": (
        "source, base='standard', *, columns=None, defaults=None, scale=None, "
        "sheet=None, encoding=None, skip_bad_rows=False, "
        "own_stats=False, own_combat=False, weapons=None"
    ),
    "plots.area_damage": "table, ability=None, *, ax=None",
    "plots.bot_gaps": "table, *, ax=None",
    "plots.by_cycle": "table, metric='defense_rate', *, ax=None",
    "plots.by_enemy": "table, metric='ends', *, ax=None",
    "plots.by_floor": "table, metric='health', *, ax=None",
    "plots.card_pairs": "table, *, ax=None",
    "plots.card_worth": "table, metric=None, *, ax=None",
    "plots.endless": "table, *, ax=None",
    "plots.card_use": "table, *, ax=None",
    "plots.catalog_patch": "table, metric=None, *, ax=None",
    "plots.chance_to_defeat": "table, target=None, *, ax=None",
    "plots.check": "table, *, ax=None",
    "plots.compare": "table, metric=None, *, ax=None",
    "plots.damage_curves": "table, source=None, *, ax=None",
    "plots.deck_changes": "table, metric=None, *, ax=None",
    "plots.defense_per_gold": "table, *, ax=None",
    "plots.duels": "table, terrain=None, *, ax=None",
    "plots.expected_damage": "table, target=None, *, ax=None",
    "plots.healing": "table, ability=None, *, ax=None",
    "plots.health_left": "matches, *, ax=None",
    "plots.hits_to_defeat": "table, stats='default', *, ax=None",
    "plots.match_length": "matches, *, ax=None",
    "plots.matchups": "table, *, ax=None",
    "plots.minimum_damage": "table, *, ax=None",
    "plots.outcomes": "matches, *, ax=None",
    "plots.playtests": "table, file=None, *, ax=None",
    "plots.sensitivity": "table, most=15, *, ax=None",
    "plots.fair_points": "table, *, ax=None",
    "plots.round_robin": "table, *, ax=None",
    "plots.sides": "table, *, ax=None",
    "plots.skill": "table, metric=None, *, ax=None",
    "plots.skill_ladder": "table, *, ax=None",
    "plots.stat_bounds": "table, *, ax=None",
    "plots.sweep": "table, metric=None, *, ax=None",
    "plots.tune": "table, metric=None, *, ax=None",
    "plots.units": "table, metric='damage_dealt', *, ax=None",
    "plots.worth": "table, *, ax=None",
    "raid.register_fitting": "id, *, defense=0, cost=0, name=None, kind='decoration', reward=0",
    "raid.register_generator": "id, generator",
    "raid.register_monster": "id, *, defense=0, cost=0, name=None",
    "raid.register_reward_rule": "id, rule",
    "raid.register_room": "id, *, defense=0, cost=0, name=None",
    "raid.register_trap": "id, *, defense=0, cost=0, name=None",
    "studies.bot_gaps": (
        "solution, n=200, seed=0, bots=('random', 'greedy', 'search'), "
        "*, executor=None, progress=True, allow_large=False"
    ),
    "studies.by_cycle": "results",
    "studies.by_enemy": "results",
    "studies.by_floor": "results",
    "studies.card_pairs": (
        "run, n=2000, seed=0, bots='greedy', "
        "*, floor=None, executor=None, progress=True, allow_large=False"
    ),
    "studies.card_use": "results",
    "studies.card_worth": (
        "run, n=2000, seed=0, bots='greedy', "
        "*, floors=None, precision=None, executor=None, progress=True, allow_large=False"
    ),
    "studies.endless": (
        "design, n=2000, seed=0, bots='greedy', *, executor=None, progress=True, allow_large=False"
    ),
    "studies.catalog_patch": (
        "catalog, changes, n=2000, seed=0, bots='greedy', "
        "*, scenarios=None, precision=None, retrain=False, "
        "executor=None, progress=True, allow_large=False"
    ),
    "studies.check": (
        "designs, n=10000, seed=0, bots='greedy', "
        "*, bands=None, executor=None, progress=True, allow_large=False"
    ),
    "studies.deck_changes": (
        "encounter, n=2000, seed=0, bots='greedy', "
        "*, executor=None, progress=True, allow_large=False"
    ),
    "studies.defense_per_gold": "dungeon",
    "studies.fair_points": (
        "catalog, maps, points_limit, n_lists=1200, seed=0, bots='greedy', "
        "*, executor=None, progress=True, allow_large=False"
    ),
    "studies.round_robin": (
        "lists, maps, n=200, seed=0, bots='greedy', "
        "*, catalog=None, executor=None, progress=True, allow_large=False"
    ),
    "studies.matchups": (
        "maps, size=3, n=200, seed=0, bots='greedy', "
        "*, archetypes=None, executor=None, progress=True, allow_large=False"
    ),
    "studies.outgrown_at": (
        "dungeon, n=200, seed=0, bots='greedy', *, executor=None, progress=True, allow_large=False"
    ),
    "studies.playtests": (
        "design, folder='playtests', n=2000, seed=0, "
        "*, effort=1, executor=None, progress=True, allow_large=False"
    ),
    "studies.sensitivity": (
        "design, n=1000, seed=0, bots='greedy', "
        "*, metric=None, executor=None, progress=True, allow_large=False"
    ),
    "studies.sides": (
        "scenario, n=2000, seed=0, bots='greedy', "
        "*, executor=None, progress=True, allow_large=False"
    ),
    "studies.skill": "design, n=10000, seed=0, *, executor=None, progress=True, allow_large=False",
    "studies.skill_ladder": (
        "design, n=400, seed=0, bots=None, *, executor=None, progress=True, allow_large=False"
    ),
    "studies.worth": (
        "scenario, n=2000, seed=0, bots='greedy', "
        "*, executor=None, progress=True, allow_large=False"
    ),
}


def arguments(function):
    parameters = inspect.signature(function).parameters.values()
    return str(inspect.Signature([p.replace(annotation=p.empty) for p in parameters]))[1:-1]


def test_the_public_functions():
    found = {}
    for prefix, module in (
        ("", bf),
        ("exact.", bf.exact),
        ("imports.", bf.imports),
        ("plots.", bf.plots),
        ("raid.", bf.raid),
        ("studies.", bf.studies),
    ):
        for name in module.__all__:
            if inspect.isfunction(function := getattr(module, name)):
                found[prefix + name] = arguments(function)
    assert found == SIGNATURES


ARMY_METHODS = {
    "ArmyCatalog.new_list": "name, points_limit, *, id=None",
    "ArmyList.add_detachment": "detachment, name=None",
    "ArmyList.add_unit": "detachment, unit, models=None, options=None",
    "ArmyList.against": "other, scenario, catalog=None",
    "ArmyList.cost": "catalog=None, *, lookup=None",
    "ArmyList.deploy": "scenario, team, catalog=None",
    "ArmyList.remove_detachment": "position",
    "ArmyList.remove_unit": "detachment, position",
    "ArmyList.rename": "name",
    "ArmyList.rename_detachment": "position, name",
    "ArmyList.replace_detachment": "position, detachment, name=None",
    "ArmyList.replace_unit": "detachment, position, unit, models=None, options=None",
    "ArmyList.roster": "catalog=None",
    "ArmyList.set_catalog_version": "version",
    "ArmyList.set_limit": "points_limit",
    "ArmyList.set_models": "detachment, position, models",
    "ArmyList.set_option": "detachment, position, option, count=1",
    "ArmyList.using": "catalog",
    "ArmyList.warnings": "catalog=None",
    "ArmyList.validate": "catalog=None, *, constraints=(), lookup=None",
}


def test_the_methods_of_army_lists():
    for name, wanted in ARMY_METHODS.items():
        assert arguments(attrgetter(name)(bf.armies)) == f"self, {wanted}"


DOCUMENT = ["id", "origin", "is_tweaked", "notes", "tweak(changes)", "validate()", "warnings()"]
DESIGN = [*DOCUMENT, "start(first=None, seed=0)"]
MATCH = [
    *("apply(action)", "legal_actions()", "active_team", "design", "first", "history"),
    *("is_complete", "is_over", "log", "seed", "winner"),
]
# The classes may move. What the objects that users are handed can do may not.
MEMBERS = {
    "tactics.model.scenario.Scenario": [*DESIGN, "catalog", "map", "teams", "victory"],
    "tactics.model.catalog.Catalog": [*DOCUMENT, "tables()", "with_tables(**tables)"],
    "cards.model.encounter.Encounter": [
        *DESIGN,
        "solve(effort=1)",
        "tables()",
        "with_tables(**tables)",
    ],
    "raid.dungeon.Dungeon": DESIGN,
    "armies.model.catalog.ArmyCatalog": DOCUMENT,
    "tactics.rules.match.Match": [
        *(*MATCH, "dice_rolled", "objective_tally", "reason", "round", "units"),
        *("active_units", "points"),
        *("unit(unit_id)", "unit_at(tile)", "odds(action)", "why_cannot_shoot(unit_id)"),
    ],
    "tactics.rules.match.Odds": ["outcomes", "kill", "death", "dealt", "taken", "is_exact"],
    "cards.rules.match.Fight": [
        *(*MATCH, "discard_pile", "draw_pile", "enemy", "energy", "exhaust_pile", "hand"),
        *("hero", "intent", "powers", "reason", "roll", "round"),
    ],
    "raid.match.Game": [
        *(*MATCH, "advance(ms)", "cycle", "gold", "party", "path", "phase", "progress", "raids"),
    ],
    "core.errors.Violation": ["message", "rule", "values"],
    "armies.rules.costing.Costing": [
        *("detachments", "total", "units"),
        "count(*, unit=None, category=None, detachment=None)",
        "points(*, unit=None, category=None, detachment=None)",
    ],
    "armies.rosters.Roster": ["text"],
    "armies.rules.validation.ListViolations": ["only(*rules)"],
    "cards.exact.solver.Solution": ["by_round", "win_probability"],
    "files.importing.imported.Imported": ["design", "notes"],
    "analysis.results.results.Results": [
        *("cards", "raids", "units", "replay(index)", "summary(by=None)", "unit_summary()"),
        *("floors", "reasons()", "survival()"),
    ],
    "analysis.studies.comparison.Comparison": [
        *("by_first", "differences", "survival", "patch_notes(reason='')"),
    ],
    "analysis.cards.endless.Endless": ["replay(number)"],
    "analysis.studies.checks.Check": ["by_band"],
    "analysis.skill.study.Skill": ["gains", "headline", "styles"],
    "analysis.skill.study.SkillOfMany": ["by_design"],
    "analysis.playtests.table.Playtests": [
        *("left_out", "matches", "sides", "replay(file)", "turning_points(file)"),
    ],
    "analysis.studies.sweeps.Sweep": ["by_first", "survival"],
    "analysis.tuning.study.Tuning": [
        *("bots_agree", "changes", "check", "design", "second_check", "trials", "verdict"),
    ],
    "analysis.tactics.exact.duels.Duels": ["beaten"],
    "analysis.armies.price_table.FairPoints": [
        *("accuracy", "units", "repriced(entries=None, version=None, *, unclear=False)"),
    ],
    "reports.page.reporting.Report": [
        *("export(path)", "html", "patch_notes", "results", "save(path)", "tables"),
    ],
}


@pytest.mark.parametrize("path", MEMBERS)
def test_the_members_of_what_the_functions_return(path):
    kind = resolve_name(f"battleforge.{path}")
    found = {name for each in kind.__mro__ for name in inspect.get_annotations(each)}
    for name, member in inspect.getmembers_static(kind):
        is_method = inspect.isfunction(member)
        found.add(f"{name}({arguments(member)[len('self, ') :]})" if is_method else name)
    assert not {*MEMBERS[path]} - found


FLAGS = {
    "lab": "",
    "validate": "--catalog",
    "simulate": "-n --matches --seed --bots --threads",
    "check": "--strict -n --matches --seed --bots --bands --allow-large",
    "report": (
        "-o --output -n --matches --seed --bots --baseline --commentary --tables --allow-large"
    ),
    "import": (
        "-o --output --base --column --default --scale --sheet --encoding --skip-bad-rows "
        "--own-stats --own-combat --weapons --terrain --layer --crop --shift"
    ),
    "history": "--restore",
}


def test_the_commands_and_their_flags():
    assert {
        name: " ".join(flag for each in command.params for flag in each.opts if flag[0] == "-")
        for name, command in typer.main.get_command(app).commands.items()
    } == FLAGS


def test_the_public_names():
    functions = {name for name in SIGNATURES if "." not in name}
    errors = {f"{name}Error" for name in (*ERRORS, "BattleForge")}
    modules = {"armies", "exact", "imports", "plots", "raid", "studies"}
    assert {*bf.__all__} == functions | errors | modules | {"Violation"}
    assert bf.armies.__all__ == ["ArmyCatalog", "ArmyList"]


ERRORS = ("FileFormat", "IllegalAction", "InvalidDesign", "UnknownCatalog")


def test_the_public_errors():
    for name in ERRORS:
        assert issubclass(getattr(bf, f"{name}Error"), bf.BattleForgeError)


PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/**/*.md"))]


@pytest.mark.usefixtures("brief_training")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_docs_examples_run_and_their_links_lead_somewhere(page, folder):
    text = page.read_text(encoding="utf-8")
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(example, {})
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
