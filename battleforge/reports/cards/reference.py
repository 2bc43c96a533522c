"""The pages that set out a design's enemies and its own rules."""

import pandas as pd

from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.entries import Combat, Enemy
from battleforge.cards.model.in_play import CardDesign, encounter_of, in_play
from battleforge.cards.text.descriptions import (
    action_text,
    relic_text,
    track_end_text,
    trigger_text,
    when_text,
)
from battleforge.cards.text.statuses import statuses
from battleforge.core.model.fields import fields_of
from battleforge.core.text.words import listed
from battleforge.reports.page.blocks import Block, Formulas, Section, TableBlock
from battleforge.reports.page.own_rules import formula_text, table_blocks


def enemy_section(design: CardDesign) -> Section:
    encounter, rows = encounter_of(design), []
    for key in in_play(design).enemies:
        enemy = encounter.enemies[key]
        health = " to ".join(map(str, dict.fromkeys(enemy.health_range)))
        own = statuses(encounter, enemy.own)
        for at, action in enumerate(enemy.actions):
            first = (enemy.name or key, ", with ".join(filter(None, (health, listed(own)))))
            ending = track_end_text(enemy) * (at == len(enemy.actions) - 1)
            does = f"{action_text(action.effects, encounter)} {ending}".strip()
            rows.append(
                (*(("", "") if at else first), when_text(enemy, at), does, _weight(enemy, at))
            )
    table = pd.DataFrame(rows, columns=["enemy", "health", "action", "what it does", "weight"])
    idle = [] if any(table["weight"]) else ["weight"]
    return Section("What enemies do", [TableBlock(table.drop(columns=idle))])


def _weight(enemy: Enemy, position: int) -> str:
    """Where one is a formula, no share of the rounds can be given."""
    weights = [1 if action.weight is None else action.weight for action in enemy.actions]
    has_formula = enemy.pattern == "weighted" and any(isinstance(each, str) for each in weights)
    return str(weights[position]) * has_formula


def rule_sections(design: CardDesign) -> list[Section]:
    encounter = encounter_of(design)
    blocks: list[Block] = [*_combat(encounter)]
    if encounter.triggers:
        rows = [
            (each.name or key, trigger_text(each, encounter))
            for key, each in encounter.triggers.items()
        ]
        table = pd.DataFrame(rows, columns=["trigger", "what it does, for each fighter"])
        blocks.append(TableBlock(table, name="Triggers", heading="Triggers, in their order"))
    if relics := in_play(design).relics:
        held = encounter.heroes[encounter.hero].relics
        entries = {key: encounter.relics[key] for key in relics}
        found = [
            (
                each.name or key,
                "the start" if key in held else "a floor",
                relic_text(each, encounter),
            )
            for key, each in entries.items()
        ]
        table = pd.DataFrame(found, columns=["relic", "from", "what it does"])
        blocks.append(TableBlock(table, name="Relics", heading="Relics"))
    blocks += table_blocks(encounter.own_tables)
    return [Section("Rules", blocks)] if blocks else []


def _combat(encounter: Encounter) -> list[Block]:
    formulas = [
        (field.name, field.hint.help, formula_text(written))
        for field in fields_of(Combat)
        if field.hint.control == "formula"
        if (written := getattr(encounter.combat, field.name)) is not None
    ]
    words = "In a formula, unit is whoever acts, and target is whom it acts on."
    return [words, Formulas("Combat", formulas)] if formulas else []
