"""The nearest direction, and the arc ahead. The simulator compiles these same functions."""

STEPS = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))


def heading(across: int, down: int) -> tuple[int, int]:
    """One step in the nearest of the eight directions. No tile lies halfway between two."""
    # Within 22.5 degrees of an axis, whose tangent is the square root of 2, less 1.
    span = (abs(across) + abs(down)) ** 2
    step_x = (1 if across > 0 else -1) if span > 2 * down * down else 0
    step_y = (1 if down > 0 else -1) if span > 2 * across * across else 0
    return step_x, step_y


def hex_lean(across: int, down: int, step_x: int, step_y: int) -> int:
    """How nearly a step goes the way of an offset, as their dot product. Both are axial."""
    return across * step_x + down * step_y + (across + down) * (step_x + step_y)


def in_arc(across: int, down: int, step_x: int, step_y: int) -> bool:
    """Whether an offset is at most 45 degrees from a direction."""
    forwards = across * step_x + down * step_y
    return forwards > 0 and forwards >= abs(across * step_y - down * step_x)
