"""The solver, against the published odds and a solver with no short cuts."""

from collections import Counter
from functools import cache
from statistics import mean

import pytest
from hypothesis import given, settings

import battleforge as bf
from battleforge.cards.exact import solver
from battleforge.cards.exact.moves import Matchup, resolve
from battleforge.cards.model.entries import Card, Rules
from tests.cards.support import KILN, card, encounter, small_encounters

ODDS = [(2, 0.531746, 0.011946), (3, 0.941676, 0.061295), (4, 0.996905, 0.145126)]


def plain_odds(design, choose):
    """Card by card and round by round. `choose` is `max` for best play, or `mean` for random."""
    matchup = Matchup(design)

    def added(pile, *cards):
        return tuple(sorted(pile + cards))

    def less(pile, card):
        return tuple(sorted((Counter(pile) - Counter([card])).elements()))

    @cache
    def drawing(count, position, hand, pile, discards, in_play):
        if count == 0 or not (pile or discards):
            return turn(position, hand, pile, added(discards, *in_play))
        if not pile:
            pile, discards = discards, ()
        return sum(
            copies
            / len(pile)
            * drawing(count - 1, position, added(hand, each), less(pile, each), discards, in_play)
            for each, copies in Counter(pile).items()
        )

    def opening(hero, enemy, number, pile, discards, extra):
        intents = [matchup.intent(matchup.step(number), face) for face in range(1, 7)]
        positions = [(hero._replace(block=0), enemy, matchup.energy, number, i) for i in intents]
        return mean(
            drawing(matchup.hand_size + extra, at, (), pile, discards, ()) for at in positions
        )

    def turn(position, hand, pile, discards):
        hero, enemy, energy, number, intent = position
        foe, me, draws = resolve(matchup.actions[intent], enemy._replace(block=0), hero)
        goes_on = me.health and number < design.max_rounds
        values = [
            opening(me, foe, number + 1, pile, added(discards, *hand), draws) if goes_on else 0
        ]
        for each in {each for each in hand if matchup.cards[each].cost <= energy}:
            move = matchup.cards[each]
            me, foe, draws = resolve(move, hero, enemy)
            then = me, foe, energy - move.cost, number, intent
            in_play = (each,) * move.is_discarded
            values.append(
                drawing(draws, then, less(hand, each), pile, discards, in_play) if foe.health else 1
            )
        return choose(values)

    return opening(matchup.hero, matchup.enemy, 1, matchup.deck, (), 0)


def hero_wins(design, n, bot):
    return bf.simulate(design, n, 1, bot, units=False).summary().loc["win_share.hero"]


@pytest.mark.parametrize(("rounds", "best", "random"), ODDS)
def test_the_published_odds(jaw_worm, rounds, best, random):
    design = jaw_worm.tweak({"max_rounds": rounds})
    assert round(design.solve().win_probability, 6) == best
    _, low, high = hero_wins(design, 4_000, "random")
    assert low < random < high


def test_the_plain_solver_gives_the_published_odds_too(jaw_worm):
    design = jaw_worm.tweak({"max_rounds": 2})
    assert (2, *(round(plain_odds(design, choose), 6) for choose in (max, mean))) == ODDS[0]


def test_the_whole_fight_is_solved_with_every_shorter_one(jaw_worm):
    by_round = jaw_worm.solve().by_round
    assert [round(by_round[rounds], 6) for rounds, *_ in ODDS] == [best for _, best, _ in ODDS]
    assert (len(by_round), by_round[-1]) == (51, pytest.approx(1))


@settings(max_examples=40)
@given(small_encounters())
def test_its_short_cuts_change_nothing(design):
    assert design.solve().win_probability == pytest.approx(plain_odds(design, max), abs=1e-12)


def test_the_rules_deal_as_the_solvers_do():
    cards = {
        "a": card("hit 1, draw 2", 1),
        "b": card("hit 2", 1),
        "c": card("draw 1", exhaust=True),
    }
    design = encounter(cards, "draw 1", 2, foe__health=6, rules__hand_size=2, max_rounds=2)
    _, low, high = hero_wins(design, 4_000, "random")
    assert 0.05 < low < plain_odds(design, mean) < high


def test_free_cards_that_draw_each_other_are_solved_up_to_the_limit_on_plays():
    def odds(health):
        design = encounter({"a": "hit 1, draw 1"}, copies=2, foe__health=health, max_rounds=1)
        return design.solve().win_probability, hero_wins(design, 1, "greedy")["value"]

    assert (odds(100), odds(101)) == ((1, 1), (0, 0))


@pytest.mark.parametrize("kinds", [8, 40])
def test_a_large_encounter_is_refused_after_a_small_part_of_the_work_allowed(kinds, monkeypatch):
    spent, spend = [], solver._Solver._spend
    monkeypatch.setattr(
        solver._Solver, "_spend", lambda me, work: (spend(me, work), spent.append(work))
    )
    cards = {f"c{n}": card(f"hit {n % 5}, block {n % 3}", 1) for n in range(kinds)}
    with pytest.raises(bf.BattleForgeError, match=r"too many positions.*bf\.simulate"):
        encounter(cards, "hit 3", 3, rules__hand_size=5).solve()
    assert sum(spent) < solver.WORK_PER_EFFORT / 4


def test_health_for_the_hero_or_a_little_for_the_enemy_leaves_it_solvable(jaw_worm):
    design = jaw_worm.tweak({"heroes.ironclad.health": 80, "enemies.jaw_worm.health": 7})
    assert design.solve().win_probability == 1


def test_more_effort_solves_more(jaw_worm, monkeypatch):
    monkeypatch.setattr(solver, "WORK_PER_EFFORT", 1_000)
    design = jaw_worm.tweak({"max_rounds": 2})
    with pytest.raises(bf.BattleForgeError, match="effort=10"):
        design.solve()
    assert round(design.solve(effort=10).win_probability, 6) == ODDS[0][1]


HEAL = {"type": "heal", "value": 1}


@pytest.mark.parametrize(
    ("path", "value", "named"),
    [
        ("cards.bash.effects.0", HEAL, "healing .cards.bash.effects.0"),
        ("cards.bash.effects.0.value", "11 - unit.health", "a formula .cards.bash.effects.0.value"),
        ("cards.bash.effects.0.when", 0, "a formula .cards.bash.effects.0.when"),
        ("cards.bash.effects.0.affects", "self", "a hit that affects self"),
        ("cards.bash.effects.0", {"type": "strength", "value": -1}, "a negative value"),
        ("cards.bash.cost", "X", "a cost that varies"),
        ("cards.bash.retain", True, "retain cards"),
        ("enemies.jaw_worm.actions.0.effects.0", HEAL, "healing .enemies.jaw_worm"),
        ("enemies.jaw_worm.health", [5, 6], "health that is rolled"),
        ("enemy", ["jaw_worm"] * 2, "several enemies"),
        ("triggers.t", {"on": "play", "effects": []}, "triggers"),
        ("combat.keep_block", 3, "a formula .combat.keep_block"),
        ("rules.hand_limit", 3, "a limit on the hand"),
    ],
)
def test_it_names_each_rule_that_it_cannot_take(jaw_worm, path, value, named):
    with pytest.raises(bf.BattleForgeError, match=f"(?s)solve does not take.*{named}.*bf.simulate"):
        jaw_worm.tweak({path: value}).solve()


def test_a_new_key_must_be_refused_or_known_to_be_harmless():
    judged = {
        Card: {"name", "text", "notes", "kind", "upgrade", "exhaust", "effects"}
        | {"cost", "playable", "innate", "retain", "fleeting"},
        Rules: {"notes", "lasting", "hand_size", "tokens", "hand_limit"}
        | {key for key in Rules.model_fields if key.endswith("_cap")},
    }
    assert {model: {*model.model_fields} for model in judged} == judged


def test_rules_that_are_not_in_the_fight_do_not_stop_it(jaw_worm):
    spare = {"cards.mend": card("", effects=[HEAL]), "relics": KILN.to_data()["relics"]}
    design = jaw_worm.tweak(spare | {"max_rounds": 2, "enemy": ["jaw_worm"]})
    assert round(design.solve().win_probability, 6) == ODDS[0][1]
