"""A design as its tweak paths see it: which numbers there are, and what to call them."""

import hashlib
import json
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

from battleforge.core.dispatch import by_game
from battleforge.core.errors import UsageError
from battleforge.core.model.documents import Document
from battleforge.core.model.fields import KeyPath, without_notes
from battleforge.core.model.file_model import Data, is_number
from battleforge.core.text.words import capitalised, shown, spelt_as

D = TypeVar("D", bound=Document)
Steps = tuple[str, ...]

LARGE_NUMBER = 20  # from here on, a step of 1 would be lost in the noise
FRACTION_STEP = 0.05


class Parameter(NamedTuple):
    path: str
    value: float
    shared_step: int = 0  # that of all the numbers of its kind, if they have one
    least: float = -math.inf  # below it, a value can be played but means nothing

    @property
    def step(self) -> float:
        """1, or a tenth of a large number, to one figure."""
        if self.shared_step:
            return self.shared_step
        if isinstance(self.value, float):
            return FRACTION_STEP
        return 1 if abs(self.value) < LARGE_NUMBER else int(float(f"{abs(self.value) / 10:.0e}"))

    def moved(self, steps: int) -> float:
        return round(self.value + steps * self.step, 9)


def among(path: str, value: int, alike: Iterable[int]) -> Parameter:
    """For a number whose meaning is the designer's, which only all of its kind can hint at.

    The step is a round tenth of their usual size, and 5 or more if they all go in fives. It
    goes to 0, or below, only if one of them does: a unit with 0 attacks is no answer.
    """
    numbers = [*alike]
    sizes = sorted({abs(each) for each in numbers} - {0}) or [1]
    usual, step = sizes[len(sizes) // 2], 1
    if usual >= LARGE_NUMBER:
        rounds = (each * 10**power for power in range(len(str(usual))) for each in (1, 2, 5))
        step = min(rounds, key=lambda each: abs(math.log(10 * each / usual)))
    if math.gcd(*sizes) % 5 == 0 and (len(sizes) > 1 or usual >= LARGE_NUMBER):
        step = max(step, 5)
    least = min(*numbers, int(len(numbers) > 1))  # a lone constant may be switched off
    return Parameter(path, value, step, least if least >= 0 else -math.inf)


class Parameters(Generic[D]):
    """A game's subclass says which numbers are in play."""

    ENTRY_TABLES: tuple[str, ...] = ()  # those whose entries are known by their own names
    LABELS: Mapping[str, str] = {"max_rounds": "round limit"}
    NOT_IN_USE = "belong to things that the bot did not use"  # of those that `in_use` leaves out
    IS_SLOW_TO_VARY = False  # if so, a report looks for a change only with its own bots

    def __init__(self, design: D) -> None:
        self.design = design
        self.tree = without_notes(self._tree())

    def _data(self) -> Data:
        """The design, less anything but notes that changes nothing in play."""
        return self.design.to_data()

    def _tree(self) -> Data:
        """The values, nested as the paths are."""
        return self._data()

    def _is_in_play(self, steps: Steps) -> bool:
        raise NotImplementedError

    def in_play(self) -> list[Parameter]:
        """Every number that can bear on a match."""
        found = _leaves(self.tree, ())
        return [
            self._parameter(steps, value)
            for steps, value in found
            if is_number(value) and self._is_in_play(steps)
        ]

    def _parameter(self, steps: Steps, value: Any) -> Parameter:
        return Parameter(".".join(steps), value)

    def in_use(self, matches: Iterable[Any]) -> list[Parameter]:
        """Those in play, less any that these finished matches show to be far from mattering."""
        return self.in_play()

    def is_lever(self, path: str) -> bool:
        """Whether a report may suggest changing it, to meet a target."""
        return True

    def value(self, path: str) -> Any:
        """What a path leads to, or None."""
        value: Any = self.tree
        for step in path.split("."):
            table = _by_step(value)
            value = table.get(spelt_as(step, table))
        return value

    def label(self, path: str) -> str:
        """`Striker attack` for `archetypes.striker.attack`."""
        if path in self.LABELS:
            return capitalised(self.LABELS[path])
        steps, words = path.split("."), []
        for at, step in enumerate(steps):
            entry = _by_step(self.value(".".join(steps[: at + 1])))
            if at == 1 and steps[0] in self.ENTRY_TABLES:
                words = [self._entry_name(steps[0], step, entry)]
            elif step.isdecimal() and steps[at - 1 : at] == ["effects"]:
                words[-1] = entry.get("type", f"effect {step}").replace("_", " ")
            elif step.isdecimal() and steps[at - 1 : at] == ["actions"]:
                words[-1] = f"action {int(step) + 1}"
            elif step not in ("value", "script") or "effects" not in steps:
                words.append(step.replace("_", " "))
        return " ".join(words) if steps[0] == "units" else capitalised(" ".join(words))

    def _entry_name(self, table: str, key: str, entry: Mapping[str, Any]) -> str:
        return str(entry.get("label") or entry.get("name") or key.replace("_", " "))

    def written(self, path: str, other: "Parameters[D]") -> Any:
        """The value to show where it differs in another design."""
        return self.value(path)

    def is_told_in_parts(self, keys: KeyPath, was: Any, now: Any) -> bool:
        """Of a table or list of which "added" or "changed" would say too little."""
        return keys[0] == "targets" and isinstance(was or now, dict)

    def change_text(self, keys: KeyPath, was: Any, now: Any) -> str | None:
        """For what needs a wording of its own. Empty if the change bears on nothing."""
        return None

    def follows(self, path: str, other: "Parameters[D]") -> bool:
        """Whether a difference from another design merely follows from one elsewhere."""
        return False

    def is_only_shown(self, path: str) -> bool:
        """Whether it leads to words or a picture for the player, which change no match."""
        return False

    def fingerprint(self) -> str:
        """The same for equal designs, whatever their files' comments and layout."""
        data = without_notes(self._data())
        contents = data, self.tree, self._order()
        return hashlib.sha256(json.dumps(contents, sort_keys=True).encode()).hexdigest()[:12]

    def _order(self) -> tuple[str, ...]:
        """The ids whose order bears on play."""
        return getattr(self.design, "team_ids", ())


@by_game
def parameters_of(design: object) -> Parameters[Any]:
    raise UsageError(f'Expected a design, such as bf.load("ford"), not {shown(design)}.')


def _by_step(value: Any) -> Mapping[str, Any]:
    if isinstance(value, list):
        return {str(position): item for position, item in enumerate(value)}
    return value if isinstance(value, dict) else {}


def _leaves(value: Any, steps: Steps) -> Iterator[tuple[Steps, Any]]:
    if not isinstance(value, dict | list):
        yield steps, value
    for step, inner in _by_step(value).items():
        yield from _leaves(inner, (*steps, step))
