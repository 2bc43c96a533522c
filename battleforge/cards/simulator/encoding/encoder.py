"""From a valid design to arrays. It holds only what can come up in play."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, chain
from typing import Any

import numpy as np

from battleforge.cards.model.effects import as_ids
from battleforge.cards.model.in_play import CardDesign, encounter_of, groups_of, in_play
from battleforge.cards.model.limits import (
    MAX_CARDS,
    MAX_ENEMIES,
    MAX_NUMBER,
    MAX_PLACES,
    MAX_TRIGGER_RUNS,
)
from battleforge.cards.model.programs import BLANK
from battleforge.cards.model.run import FLOOR_KINDS, CardRun
from battleforge.cards.rules.rulebook import CardRule, EffectRule, EnemyRule, Term, TriggerRule
from battleforge.cards.simulator.encoding import codes, layout
from battleforge.cards.simulator.encoding.codes import NONE
from battleforge.cards.simulator.encoding.layout import Array, Design, Game
from battleforge.compiler.lanes import aligned_zeros
from battleforge.formulas import tree
from battleforge.formulas.arithmetic import LARGEST, held
from battleforge.formulas.evaluation import Entry
from battleforge.formulas.machine.assembler import Arrangement, Assembler
from battleforge.formulas.machine.layout import own_copy

FRAMES_A_TRIGGER = 8  # the most that one trigger has begun when it sets off the next


def _table(kind: np.dtype[Any], rows: Iterable[dict[str, Any]]) -> Array:
    return np.array([tuple(row.get(key, 0) for key in kind.names or ()) for row in rows], kind)


def _whole_numbers(items: Iterable[Any]) -> Array:
    return np.array([*items], np.int64)


def position_in(item: object, among: Sequence[object]) -> int:
    return among.index(item) if item in among else NONE


class Encoding:
    def __init__(self, design: CardDesign) -> None:
        self.encounter, self.in_play = encounter_of(design), in_play(design)
        self._book = book = self.encounter._rulebook
        self.card_ids, self.groups = sorted(self.in_play.cards), groups_of(design)
        self.enemy_ids, self.relic_ids = self.in_play.enemies, self.in_play.relics
        self.columns = [*codes.COLUMNS, *self.encounter._declared("fighter")]
        card_columns = ["id", "kind", *self.encounter._declared("card")]
        columns = {"fighter": self.columns, "card": card_columns}
        self._assembler = Assembler(Arrangement(codes.NAMES, (), columns, "", 0, 0, codes.GROUPS))
        self._effects: list[dict[str, Any]] = []
        self._lists: list[int] = []
        self._width = 2 * -(-max(map(len, columns.values())) // 2)
        cards = [self._row(book.card_entries[key], card_columns) for key in (*self.card_ids, BLANK)]
        self.design = self._design(design if isinstance(design, CardRun) else None)
        can_summon = any(effect.type == "summon" for effect in self.in_play.effects)
        self.places = 1 + (MAX_PLACES if can_summon else max(map(len, self.groups), default=0))
        no_board = np.zeros((0, 0), np.int32)
        self._machine = self._assembler.machine([[0]] * self.places + cards, no_board, no_board)

    def _row(self, entry: Entry, columns: Sequence[str]) -> list[int]:
        row = [self._assembler.encoded(entry.get(key, 0)) for key in columns]
        return row + [0] * (self._width - len(row))

    def _design(self, run: CardRun | None) -> Design:
        book, rules = self._book, self._book.rules
        enemies = [book.enemies[key] for key in self.enemy_ids]
        triggers = [
            [each for each in book.triggers[on] if not each.is_relic or each.id in self.relic_ids]
            for on in codes.MOMENTS
        ]
        fighters = [*(book.fighter(each.id, each.enemy, 0) for each in enemies), book.hero]
        rows = np.array([self._row(each, self.columns) for each in fighters], np.int32)
        rows[:, codes.KIND], rows[:, [codes.INTENT, codes.LAST]] = np.arange(len(rows)), NONE
        groups = np.full((len(self.groups), MAX_ENEMIES), NONE)
        for row, group in zip(groups, self.groups, strict=True):
            row[: len(group)] = [*map(self.enemy_ids.index, group)]
        firsts = accumulate((len(each.actions) for each in enemies), initial=0)
        offered = run._offered if run else {}
        tables = {
            "cards": _table(layout.CARD, (self._card(book.cards[key]) for key in self.card_ids)),
            "triggers": _table(layout.TRIGGER, map(self._trigger, chain(*triggers))),
            "enemies": _table(layout.ENEMY, map(self._enemy, enemies, firsts)),
            "actions": _table(layout.ACTION, (a for each in enemies for a in self._actions(each))),
            "floors": _table(layout.FLOOR, self._floors(run) if run else ()),
        }
        fleeting = {"type": codes.MOVE_CARD, "picking": codes.ALL, "only_fleeting": True}
        fleeting |= {"source": codes.HAND, "to": codes.EXHAUST_PILE}
        return Design(
            **tables,
            effects=_table(
                layout.EFFECT,
                [*self._effects, fleeting | dict.fromkeys(("when", "where"), self._term(1))],
            ),
            moments=_whole_numbers(accumulate(map(len, triggers), initial=0)),
            lists=_whole_numbers(self._lists),
            fighters=rows,
            deck=_whole_numbers(map(book.deck.count, self.card_ids)),
            relics=_whole_numbers(key in book.relics for key in self.relic_ids),
            groups=groups,
            rewards=_whole_numbers(offered.get(key, 0) for key in self.card_ids),
            found_relics=_whole_numbers(map(self.relic_ids.index, run.relics if run else ())),
            lasting=_whole_numbers(map(self.columns.index, rules.lasting)),
            energy=book.energy,
            hand_size=rules.hand_size,
            hand_limit=rules.hand_limit or LARGEST,
            max_rounds=self.encounter.max_rounds,
            wears_per_hit=rules.tokens == "per_hit",
            hit=self._term(book.hit),
            block=self._term(book.block),
            keep_block=self._term(book.keep_block or 0),
            no_action=self._assembler.encoded(BLANK),
            fleeting=len(self._effects),
        )

    def _term(self, term: Term | None) -> int:
        """The commonest formulas need no interpreter."""
        if term is None:
            return codes.ABSENT
        if isinstance(term, int):
            return held(term) << codes.TERM_BITS | codes.NUMBER
        match term.statements:
            case [tree.SetName(tree.RESULT, tree.Constant(int(number)))]:
                return self._term(number)
            case [tree.SetName(tree.RESULT, tree.Stat(tree.Name("unit"), _, key))]:
                return self.columns.index(key) << codes.TERM_BITS | codes.STAT_OF_UNIT
        return self._assembler.add(term) << codes.TERM_BITS | codes.PROGRAM

    def _listed(self, items: Iterable[int]) -> tuple[int, int]:
        first = len(self._lists)
        self._lists += items
        return first, len(self._lists)

    def _effect_span(self, rules: Sequence[EffectRule]) -> dict[str, int]:
        first = len(self._effects)
        self._effects += map(self._effect, rules)
        return {"first_effect": first, "end_effect": len(self._effects)}

    def _effect(self, rule: EffectRule) -> dict[str, Any]:
        effect = rule.effect
        stat = effect.stat or effect.type
        first_card, end_card = self._listed(map(self.card_ids.index, as_ids(effect.card)))
        cap = getattr(self._book.rules, f"{effect.type}_cap", MAX_NUMBER)
        return {
            **{key: self._term(getattr(rule, key)) for key in ("when", "times", "value", "where")},
            "script": self._term(rule.script),
            "type": codes.EFFECT_TYPES.index(effect.type),
            "affects": position_in(effect.reaches, codes.AFFECTS),
            "column": position_in(stat, self.columns),
            "cap": cap,
            "is_truth": isinstance(self.encounter.stats.fighter.get(effect.stat or ""), bool),
            "sets_amount": getattr(rule.script, "is_result_given", False),
            "enemy": position_in(effect.enemy, self.enemy_ids),
            "source": position_in(effect.source, codes.PILE_NAMES),
            "to": position_in(effect.to, codes.PILE_NAMES),
            "picking": codes.PICKINGS.index(effect.picking),
            "first_card": first_card,
            "end_card": end_card,
        }

    def _card(self, rule: CardRule) -> dict[str, Any]:
        card = rule.card
        return self._effect_span(rule.effects) | {
            "cost": self._term(rule.cost),
            "playable": self._term(rule.playable),
            "goes_to": position_in(rule.goes_to, codes.PILE_NAMES),
            "upgrade": position_in(card.upgrade, self.card_ids),
            "is_aimed": rule.is_aimed,
            "is_innate": card.innate,
            "is_retained": card.retain,
            "is_fleeting": card.fleeting,
        }

    def _trigger(self, rule: TriggerRule) -> dict[str, Any]:
        relic = self.relic_ids.index(rule.id) if rule.is_relic else NONE
        return self._effect_span(rule.effects) | {"when": self._term(rule.when), "relic": relic}

    def _enemy(self, rule: EnemyRule, first_action: int) -> dict[str, Any]:
        enemy, count = rule.enemy, len(rule.actions)
        return {
            **dict(zip(("lowest", "highest"), enemy.health_range, strict=True)),
            "first_action": first_action,
            "end_action": first_action + count,
            "pattern": codes.PATTERNS.index(enemy.pattern),
            "loop_to": rule.on_track(count),
            "first_face": self._listed(rule.by_face)[0],
        }

    def _actions(self, rule: EnemyRule) -> list[dict[str, Any]]:
        return [
            self._effect_span(effects)
            | {"weight": self._term(weight), "word": self._assembler.encoded(action.id or BLANK)}
            for action, effects, weight in zip(
                rule.enemy.actions, rule.actions, rule.weights, strict=True
            )
        ]

    def _floors(self, run: CardRun) -> list[dict[str, Any]]:
        floors = []
        for floor in run.floors:
            first, end = self._listed(map(self.groups.index, run.pools.get(floor.fight or "", ())))
            floors.append(
                {"kind": FLOOR_KINDS.index(floor.kind), "amount": floor.rest or floor.remove or 0}
                | {"gives_relic": floor.relic, "first_group": first, "end_group": end}
            )
        return floors

    def new_game(self) -> Game:
        """For one thread."""
        cards, triggers, piles = len(self.card_ids) + 1, len(self.design.triggers), codes.AMONG + 1
        sizes = [layout.STATUS.itemsize // 4, piles, piles * cards, self._machine.cells.size]
        words = aligned_zeros(sum(sizes), np.int32)
        status, pile_sizes, counts, cells = np.split(words, np.cumsum(sizes[:-1]))
        cells, counts = cells.reshape(self._machine.cells.shape), counts.reshape(piles, cards)
        cells[:] = self._machine.cells
        frames = FRAMES_A_TRIGGER * (2 + min(MAX_TRIGGER_RUNS, triggers * self.places))
        has_top = any(self.design.cards["is_innate"]) or any(
            (self.design.effects["type"] == codes.MOVE_CARD)
            & (self.design.effects["to"] == codes.DRAW_PILE)
        )
        return Game(
            design=self.design,
            machine=own_copy(self._machine)._replace(cells=cells, counts=counts),
            words=words,
            status=status.view(layout.STATUS),
            sizes=pile_sizes,
            counts=counts,
            cells=cells,
            on_top=aligned_zeros(MAX_CARDS * has_top, np.int32),
            first_cell=sum(sizes[:-1]),
            owners=aligned_zeros(triggers, np.int64),
            frames=np.zeros(frames, layout.FRAME),
            depth=aligned_zeros(1, np.int64),
            running=aligned_zeros(triggers, np.int64),
            among=np.zeros((frames, cards), np.int32),
            aimed_at_hero=aligned_zeros(self.places, np.int64),
        )
