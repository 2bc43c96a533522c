"""A team's ways to win, as a scenario lists them."""

from typing import Annotated, Literal, Self, get_args

from pydantic import model_validator

from battleforge.core.model.fields import Hint, PartNotes
from battleforge.core.model.file_model import FileModel, Id, Whole
from battleforge.core.text.words import listed
from battleforge.tactics.model.zones import Zone

GoalKind = Literal["defeat", "reach", "score", "survive"]
GOAL_KINDS: tuple[GoalKind, ...] = get_args(GoalKind)
EXAMPLES: dict[GoalKind, str] = {
    "defeat": '{ defeat = ["boss"] }',
    "reach": '{ reach = [[5, 0]], units = ["lord"] }',
    "score": "{ score = 6, tiles = [[2, 4], [8, 4]] }",
    "survive": "{ survive = 7 }",
}
_GOES_WITH: dict[str, GoalKind] = {"units": "reach", "tiles": "score"}


class Goal(FileModel):
    defeat: Annotated[
        tuple[Id, ...] | None, Hint(help="All of these must fall", refers_to="units")
    ] = None
    reach: Zone | None = None
    units: Annotated[
        tuple[Id, ...] | None, Hint(help="Any one will do", refers_to="units", unset="any")
    ] = None
    score: Annotated[Whole | None, Hint(label="points", span=(1, 20))] = None
    tiles: Zone | None = None
    survive: Annotated[Whole | None, Hint(label="rounds", span=(1, 30))] = None
    notes: PartNotes = None

    @model_validator(mode="before")
    @classmethod
    def _not_a_missing_kind(cls, data: object) -> object:
        """No goal protects or counts, and these are the ways in which people ask for one."""
        if isinstance(data, dict):
            is_counted = "defeat" in data and "count" in data
            if is_counted or "kills" in data or type(data.get("defeat")) is int:
                raise ValueError(
                    f"a goal names enemies that must all fall, as in {EXAMPLES['defeat']}. For any "
                    "one of several, give a goal for each. For a number of losses, see "
                    '"A team that breaks" in the manual'
                )
            has_units = "units" in data and "reach" not in data
            is_of_units = "survive" in data and (has_units or isinstance(data["survive"], list))
            if is_of_units or "protect" in data:
                raise ValueError(
                    f"to protect a unit, give the other team {EXAMPLES['defeat']} with its id. "
                    f"To last some rounds, write {EXAMPLES['survive']}"
                )
        return data

    @model_validator(mode="after")
    def _of_one_kind(self) -> Self:
        kinds = [kind for kind in GOAL_KINDS if getattr(self, kind) is not None]
        if not kinds:
            raise ValueError(f"a goal is one of {listed(EXAMPLES.values(), 'or')}")
        if len(kinds) > 1:
            raise ValueError(
                f"this goal has {listed(f'`{kind}`' for kind in kinds)}. Give each a table of its "
                "own: a team wins by meeting any one"
            )
        for key, kind in _GOES_WITH.items():
            if getattr(self, key) is not None and kind not in kinds:
                raise ValueError(f"`{key}` goes only with `{kind}`, as in {EXAMPLES[kind]}")
        if self.score is not None and self.tiles is None:
            raise ValueError(f"`score` needs its `tiles`, as in {EXAMPLES['score']}")
        return self

    @property
    def kind(self) -> GoalKind:
        return next(kind for kind in GOAL_KINDS if getattr(self, kind) is not None)

    @property
    def zone(self) -> Zone:
        """Where on the map it is, if anywhere."""
        return self.reach or self.tiles or ()

    @property
    def zone_key(self) -> str | None:
        """The key that holds its zone, if it has one."""
        return {"reach": "reach", "score": "tiles"}.get(self.kind)

    @property
    def unit_ids(self) -> tuple[str, ...]:
        """Those that it names, of either team."""
        return self.defeat or self.units or ()

    @property
    def amount(self) -> int:
        """The points or the rounds that it asks for, if any."""
        return self.score or self.survive or 0

    def is_for(self, unit_id: str) -> bool:
        """Whether this unit of the goal's own team may meet it, by standing in its zone."""
        return self.units is None or unit_id in self.units
