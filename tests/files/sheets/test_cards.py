"""An encounter as a workbook and as DataFrames, and its cards as CSV."""

import csv
from typing import get_args

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import battleforge as bf
from battleforge.cards.model import effects, entries
from battleforge.cards.model.encounter import Encounter
from battleforge.cli import app
from tests.support import FIXTURES, edit

KILN = bf.load(FIXTURES / "kiln.toml")
AWKWARD = ["=1+1", "-unit.weak", "+3", "@x", "'=a", "'a' in b", "6", "1,5", "2.0", "1e3", "5%"]
AWKWARD += ["yes", "false", '"q"', "[]", '["a"]', "a,b", "a;b", "total", "value_7", "é", "#N/A"]
ids = st.sampled_from([each for each in AWKWARD if not {*each} & {" ", "."}] + ["a", "b"])
names = st.sampled_from([*AWKWARD, " pad ", "a\nb", "a\r\nb"]) | st.text(
    min_size=1, max_size=5
).filter(str.strip)
numbers = st.integers(-3, 30) | st.just(10**17)
amounts = numbers | names | st.just("")
formulas = amounts | st.booleans() | st.just(1.5)
id_lists = st.lists(ids, max_size=2)
DEFAULTS = {"value_7": 1, "Kind": "x", "rare": True, "tags": ["t"]}
OWN = {
    "value_7": numbers,
    "Kind": names,
    "rare": st.booleans(),
    "tags": st.lists(names, max_size=2),
}


def one_of(literal):
    return st.sampled_from(get_args(literal))


def table(required, **optional):
    return st.fixed_dictionaries(required, optional={"notes": names, **optional})


def by_id(entry, least=0):
    return st.dictionaries(ids, entry, min_size=least, max_size=2)


effect_lists = st.lists(
    table(
        {"type": one_of(effects.EffectType), "value": amounts},
        times=amounts,
        affects=one_of(effects.Affects),
        card=ids | id_lists,
        pick=one_of(effects.Picking),
        **dict.fromkeys(("stat", "enemy"), ids),
        **dict.fromkeys(("from", "to"), one_of(effects.PileName)),
        **dict.fromkeys(("script", "where", "when"), formulas),
    )
    | st.just({"type": "summon"}),
    max_size=3,
)
triggers = by_id(
    table({"on": one_of(entries.Moment), "effects": effect_lists}, when=formulas, text=names)
)
actions = table(
    {"effects": effect_lists},
    id=ids,
    rolls=st.lists(numbers, max_size=2),
    weight=amounts,
    intent=names,
)
encounters = table(
    {
        "id": ids,
        "hero": ids,
        "enemy": ids | id_lists,
        "stats": st.just({"card": DEFAULTS, "fighter": DEFAULTS}),
        "cards": by_id(
            table(
                {"kind": one_of(entries.CardKind), "cost": amounts, "effects": effect_lists},
                name=names,
                text=names,
                playable=formulas,
                upgrade=ids,
                **{"innate": st.booleans(), **OWN},
            ),
            least=1,
        ),
        "heroes": by_id(
            table(
                {"health": numbers, "energy": numbers, "deck": by_id(numbers)},
                relics=id_lists,
                **OWN,
            )
        ),
        "enemies": by_id(
            table(
                {
                    "health": numbers | st.tuples(numbers, numbers),
                    "pattern": one_of(entries.Pattern),
                    "actions": st.lists(actions, max_size=2),
                },
                loop_to=numbers,
                **OWN,
            )
        ),
        "triggers": triggers,
    },
    name=names,
    relics=triggers,
    rules=table({}, hand_limit=numbers, lasting=id_lists),
    combat=table({}, hit=formulas, keep_block=formulas),
    tables=st.just({"base": 2, "cards": {"a": 1, "default": 0}, "steps": [[1, 2], [3]]}),
    targets=st.just({"win_share": {"hero": [0.1, 1 / 3]}, "rounds": [2, 9]}),
).map(lambda data: Encounter.from_data(data, ""))


@settings(max_examples=8)
@given(encounters)
def test_any_encounter_comes_back_the_same(tmp_path_factory, encounter):
    home = tmp_path_factory.mktemp("cards")
    assert bf.load(bf.save(encounter, home / "all.xlsx")).to_data() == encounter.to_data()
    assert encounter.with_tables(**encounter.tables()) == encounter
    assert (
        bf.imports.card_table(bf.save(encounter, home / "cards.csv"), encounter).design == encounter
    )


@pytest.fixture
def rows(folder):
    with bf.save(KILN, "cards.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def written(rows, encoding="utf-8", **form):
    with open("mine.csv", "w", encoding=encoding, newline="") as file:  # noqa: PTH123
        writer = csv.DictWriter(file, list(next(iter(rows.values()))), **form)
        writer.writeheader()
        writer.writerows(rows.values())
    return "mine.csv"


def run(*words):
    return CliRunner().invoke(app, list(words))


def test_a_card_is_one_row_with_its_effects_and_stats(rows):
    assert {key: cell for key, cell in rows["sweep"].items() if cell} == {
        "id": "sweep",
        "kind": "attack",
        "cost": "X",
        "effect_1": "hit",
        "value_1": "4",
        "times_1": "paid",
        "affects_1": "enemies",
    }
    assert (rows["swing"]["tags"], rows["bellows"]["retain"]) == ("swing", "yes")
    cards = KILN.tables()["cards"]
    cards.loc["swing", "value_1"] += 1
    cards.loc["swing", ["Effect 3", "Value 3"]] = ["Draw", 1]
    wanted = [{"type": "hit", "value": 7}, {"type": "draw", "value": 1}]
    assert KILN.with_tables(cards=cards) == KILN.tweak({"cards.swing.effects": wanted})


def test_text_stays_text(folder):
    changed = KILN.tweak({"cards.ram.name": "=1+1", "cards.ram.effects.0.value": "-unit.weak"})
    cells = [c for row in openpyxl.load_workbook(bf.save(changed, "k.xlsx"))["cards"] for c in row]
    assert {(c.data_type, c.quotePrefix) for c in cells if c.value in ("=1+1", "-unit.weak")} == {
        ("s", True)
    }
    text = bf.save(changed, "k.csv").read_text(encoding="utf-8")
    assert '"\'=1+1"' in text
    assert '"\'-unit.weak"' in text


def test_a_table_as_a_spreadsheet_saves_it_changes_only_its_own_lines(rows, folder):
    before = (folder / "kiln.toml").read_text()
    rows["ram"] |= {"cost": " 2,0 ", "name": "Bélier", "kind": "Attack"}
    rows["cinder"] |= {"id": "ash", "playable": "FALSE"}
    rows["stoke"]["id"] = "feed"
    mine = written(dict(sorted(rows.items())), "cp1252", delimiter=";")
    result = run("import", mine, "-o", "kiln.toml", "--encoding", "cp1252")
    assert "Renamed cinder to ash and stoke to feed.\nChanged ram.\n" in result.output
    assert "also updated kiln-run.toml" in result.output
    assert (folder / "kiln.toml").read_text(encoding="utf-8") == (
        before.replace('"cinder"', '"ash"')
        .replace("'cinder'", "'ash'")
        .replace("\ncinder =", "\nash =")
        .replace("\nstoke =", "\nfeed =")
        .replace(
            'ram = { kind = "attack", cost = 1',
            'ram = { name = "Bélier", kind = "attack", cost = 2',
        )
    )
    assert bf.load("kiln-run.toml").validate() == []


def test_cards_may_go_to_an_extension_or_to_one_run(rows, folder):
    rows["ram"]["cost"] = "2"
    assert "--base kiln" in run("import", written(rows)).output
    assert run("import", "mine.csv", "--base", "kiln.toml").exit_code == 0
    assert (folder / "mine.toml").read_text().endswith('"kiln.toml"\n\n[cards.ram]\ncost = 2\n')
    assert run("import", "mine.csv", "-o", "kiln-run.toml").exit_code == 0
    assert bf.load("kiln-run.toml") == bf.load(FIXTURES / "kiln-run.toml").tweak(
        {"cards.ram.cost": 2}
    )
    assert bf.load("kiln.toml") == KILN


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ({"cost": "1.5"}, "column D (cost): 1.5 is not a whole number. Write 1 or 2."),
        ({"effect_1": "hitt"}, "(effect_1): 'hitt' is not known. Choose from hit, block"),
        ({"value_1": ""}, "(value_1): this is empty. Fill it in."),
        ({"value_1": "#NAME?"}, "(value_1): this shows the error #NAME?. Mend its formula"),
        ({"value_2": "3"}, "(effect_2): this is empty. Fill it in."),
        ({"upgrade": "True Swing"}, "(upgrade): an id holds no spaces or dots."),
        ({"id": "true_swing"}, "'true_swing' is also in cards, row 2. Rename one."),
        ({"rarity": "rare"}, "declare it under [stats.card]."),
    ],
)
def test_a_mistake_names_its_cell_and_the_fix(rows, cells, said):
    rows["swing"] |= cells
    with pytest.raises(bf.FileFormatError, match=r"^mine\.csv: cards, ") as error:
        bf.imports.card_table(written(rows), KILN)
    assert said in str(error.value)


def test_only_a_column_that_is_in_use_is_missed(rows):
    def without(key):
        return written(
            {card: {k: v for k, v in row.items() if k != key} for card, row in rows.items()}
        )

    assert bf.imports.card_table(without("name"), KILN).design == KILN
    with pytest.raises(bf.FileFormatError, match="cards has no column tags"):
        bf.imports.card_table(without("tags"), KILN)
    with pytest.raises(bf.FileFormatError, match="notes would be lost"):
        bf.imports.card_table(without("notes"), KILN.tweak({"cards.ram.notes": "Too good"}))


def test_a_broken_formula_comes_in_as_a_draft_with_its_cell(rows):
    rows["crack"]["value_2"] = "about 3"
    said = "Mend cards.crack.effects.1.value in cards, row 6, column U (value_2)."
    imported = bf.imports.card_table(written(rows), KILN)
    assert said in imported.notes
    assert said in run("import", str(bf.save(imported.design, "draft.xlsx"))).output


def test_an_edited_workbook_goes_back_into_its_file_and_is_not_replaced(folder):
    before, book = (
        (folder / "kiln.toml").read_text(),
        openpyxl.load_workbook(bf.save(KILN, "k.xlsx")),
    )
    book["cards"]["D2"], book["enemies"]["C2"] = 2, "8-13"
    book.save("k.xlsx")
    with pytest.raises(bf.BattleForgeError, match="this encounter lacks those edits"):
        bf.save(KILN, "k.xlsx")
    assert "Imported a whole encounter" in run("import", "k.xlsx", "-o", "kiln.toml").output
    after = before.replace('cost = 1, tags = ["swing"], up', 'cost = 2, tags = ["swing"], up')
    assert (folder / "kiln.toml").read_text() == after.replace("[9, 13]", "[8, 13]")
    edit(folder / "kiln-run.toml", "kiln.toml", "k.xlsx")
    assert bf.load("kiln-run.toml").encounter == bf.load("kiln.toml")
    del book["relics"]
    book.save("k.xlsx")
    with pytest.raises(bf.FileFormatError, match="the sheet 'relics' is missing"):
        bf.load("k.xlsx")


def test_a_save_loses_no_work_and_a_run_points_to_its_encounter(rows, standard):
    rows["ram"]["cost"] = "2"
    with pytest.raises(bf.BattleForgeError, match="holds work that this encounter lacks"):
        bf.save(KILN, written(rows))
    bf.save(bf.imports.card_table("mine.csv", KILN).design, "mine.csv")
    with pytest.raises(bf.BattleForgeError, match="not a BattleForge encounter"):
        bf.save(KILN, bf.save(standard, "standard.xlsx"))
    with pytest.raises(bf.BattleForgeError, match=r"save run\.encounter"):
        bf.save(bf.load("kiln-run.toml"), "run.xlsx")
