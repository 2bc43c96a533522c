"""Where a seed's luck comes from. Saved fights and runs depend on these exact numbers.

Each kind of luck has a stream of its own, so that drawing more cards does not change what an enemy
does, and taking a card does not change the floors to come. Draws use the seed itself.
"""

INTENTS, HEALTH = 0xD1E0D1E0D1E0D1E0, 0x4EA14EA14EA14EA1
DICE = 0x5011501150115011  # of formulas, and whatever an effect takes at random
FLOORS = 0xF100F100F100F100

INTENTS_A_PLACE = 1 << 20
# What a floor draws, in its share of that stream. Each card on offer takes one more.
GROUP, FIGHT_SEED, RELIC, OFFER = range(4)
DRAWS_A_FLOOR = 8
