"""The language's arithmetic, in which nothing can go wrong. Every evaluator calls these."""

LARGEST = 1_000_000_000
MOST_DICE, MOST_SIDES = 100, 1_000


def held(number: int, least: int = -LARGEST, most: int = LARGEST) -> int:
    return max(least, min(most, number))


def rounded_down(number: int, divisor: int) -> int:
    return number // divisor if divisor else 0


def rounded_up(number: int, divisor: int) -> int:
    return -(-number // divisor) if divisor else 0


def rounded(number: int, divisor: int) -> int:
    """Halves go up."""
    return (2 * number + divisor) // (2 * divisor) if divisor else 0


def remainder(number: int, divisor: int) -> int:
    return number % divisor if divisor else 0
