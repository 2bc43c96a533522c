"""The worked duel that stands beside the pages on which rules are written."""

from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from typing import Any

from battleforge.core.errors import UsageError
from battleforge.core.model.file_model import Data
from battleforge.formulas.odds import merged
from battleforge.tactics.model.limits import MAX_NUMBER, MAX_ROUNDS
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.odds.staging import ATTACKER, DEFENDER, LONGEST_DISTANCE
from battleforge.tactics.validation.catalog_checks import catalog_violations
from battleforge.widgets.controls import HTML, Text
from battleforge.widgets.edit_session import EditSession
from battleforge.widgets.forms.rows import parsed_number
from battleforge.widgets.forms.values import typed
from battleforge.widgets.parts import (
    Chip,
    Chips,
    Menu,
    UserInput,
    box,
    button,
    macros,
    repeating,
    set_class,
    set_visible,
)
from battleforge.widgets.studio.editor_parts import RULES
from battleforge.widgets.tactics.studio.duel import Choices, Duel, percent

_SCRIPT_PAGES = ("Triggers", "Abilities", "Weapons")  # where healing must have room to show

_macros = macros("tactics/studio/duel.html", percent=percent)


def has_duel(session: EditSession[Any], pages: Sequence[str]) -> bool:
    tables = {table.capitalize() for table, *_ in session.document._programs.scripts}
    return RULES in pages or pages[-1] in tables


class DuelPanel:
    def __init__(self, session: EditSession[Any]) -> None:
        self._session, self._choices, self._input = session, Choices(), UserInput()
        self._shown: object = None
        self._numbers: list[tuple[Text, object, str]] = []
        self._sides = {side: _SideRow(self, side) for side in self._choices.sides}
        self._weapon = self.menu(self._choices, "weapon", "The attacker's weapon")
        self._distance = self.number(self._choices, "distance", LONGEST_DISTANCE)
        self._round = self.number(self._choices, "round", MAX_ROUNDS)
        self._round.placeholder = "1"
        self._title, self._result = HTML().add_class("bf-grow"), HTML().add_class("bf-figures")
        again = button("Roll again", partial(session.do, self._roll), tooltip="Another sample")
        self.widget = box(
            "bf-form",
            box("bf-line-up", self._title, repeating(again)),
            *(each.widget for each in self._sides.values()),
            box(
                "bf-duel-line",
                *(_word("weapon", "bf-label"), self._weapon),
                *(_word("distance"), self._distance, _word("round"), self._round),
            ),
            self._result,
        )

    def menu(self, owner: object, key: str, tooltip: str) -> Menu:
        return Menu(lambda value: self._session.do(partial(setattr, owner, key, value)), tooltip)

    def number(self, owner: object, key: str, most: int) -> Text:
        """Left empty, it has its usual value."""

        def choose(text: str) -> None:
            number = int(parsed_number(text, int, f"The duel's {key}")) if text.strip() else None
            if number is not None and not 1 <= number <= most:
                raise UsageError(f"The duel's {key} must be from 1 to {most:,}.")
            setattr(owner, key, number)

        made = Text(continuous_update=False, tooltip=key.capitalize()).add_class("bf-number")
        self._numbers.append((made, owner, key))
        return self._input.listen(made, lambda text: self._session.do(partial(choose, text)))

    def toggle(self, side: str, status: str) -> None:
        self._session.do(
            lambda: self._choices.sides[side].statuses.symmetric_difference_update([status])
        )

    def _roll(self) -> None:
        self._choices.roll += 1

    def _is_ready(self) -> bool:
        design = self._session.document
        catalog = design.catalog if isinstance(design, Scenario) else design
        has_parts = bool(catalog.archetypes and catalog.terrain)
        return has_parts and not any(catalog_violations(catalog, design._programs))

    def setting(self) -> Data:
        if not self._is_ready():
            raise UsageError("The duel cannot be pinned until the catalog's problems are fixed.")
        return Duel(self._session.document, self._choices).as_setting()

    def show(self, page: str) -> None:
        design = self._session.document
        with self._input.ignored():
            for each, owner, key in self._numbers:
                each.value = typed(getattr(owner, key))
        if (state := (design, page, self._choices)) == self._shown:
            return
        self._shown = design, page, deepcopy(state[2])
        is_ready = self._is_ready()
        # The last figures stay, faded, so that the panel holds still while a formula is typed.
        set_class(self.widget, "bf-waiting", not is_ready)
        self._title.value = str(_macros["title"](is_ready))
        if is_ready:
            self._show_duel(Duel(design, self._choices, are_hurt=page in _SCRIPT_PAGES), page)
        for line in self.widget.children[1:]:
            set_visible(line, self._result.value)

    def _show_duel(self, duel: Duel, page: str) -> None:
        for row in self._sides.values():
            row.show(duel)
        weapons = [(name, duel.catalog.weapon_label(name)) for name in duel.weapons]
        self._weapon.show(weapons or [(None, "none")], duel.weapon)
        self._distance.placeholder = str(duel.distance)
        if page == "Triggers":
            html = _macros["trials"]([*duel.triggers()], "A trigger's result will show here.")
        elif page in _SCRIPT_PAGES:
            html = _macros["trials"]([*duel.scripts()], "")
        elif not duel.is_in_reach:
            html = _macros["out_of_reach"](duel, ATTACKER, DEFENDER)
        else:
            odds = duel.odds()
            healths = {
                side: merged((ends[at], chance) for ends, chance in odds.outcomes.items())
                for at, side in enumerate(duel.fighters)
            }
            html = _macros["exchange"](duel, odds, healths)
        self._result.value = str(html)


def _word(text: str, kind: str = "bf-quiet") -> HTML:
    return HTML(text).add_class(kind)


class _SideRow:
    def __init__(self, panel: DuelPanel, side: str) -> None:
        self._side, pick = side, panel._choices.sides[side]
        self._archetype = panel.menu(pick, "archetype", f"The {side}")
        self._terrain = panel.menu(pick, "terrain", "Where it stands")
        self._health = panel.number(pick, "health", MAX_NUMBER)
        self._statuses = Chips(partial(panel.toggle, side))
        self.widget = box(
            "bf-form",
            box(
                "bf-duel-line",
                *(_word(side, "bf-label"), self._archetype, _word("on"), self._terrain),
                *(_word("health"), self._health),
            ),
            self._statuses,
        ).add_class(f"bf-field-{side}")

    def show(self, duel: Duel) -> None:
        catalog, fighter = duel.catalog, duel.fighters[self._side]
        self._archetype.show(((name, name) for name in catalog.archetypes), fighter.archetype)
        self._terrain.show(((name, name) for name in catalog.terrain), fighter.terrain)
        self._health.placeholder = str(duel.match.unit(self._side).health)
        chips = (Chip(name, name, kind="bf-tick") for name in duel.statuses)
        self._statuses.show(chips, duel.statuses_on(self._side))
        set_visible(self._statuses, duel.statuses)
