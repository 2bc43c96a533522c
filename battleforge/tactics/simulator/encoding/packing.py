"""An action as one number."""

from battleforge.compiler.jit import inlined


def pack_action(kind: int, unit: int, detail: int, tile: int) -> int:
    """`detail` is an ability, a weapon, a facing or the unit charged. A hit names a tile."""
    return kind | unit << 4 | detail << 10 | tile << 22


def unpack_action(action: int) -> tuple[int, int, int, int]:
    return action & 0xF, action >> 4 & 0x3F, action >> 10 & 0xFFF, action >> 22


pack, unpack = inlined(pack_action), inlined(unpack_action)
