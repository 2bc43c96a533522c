"""Which values of a name no program can tell apart, such as the rounds of one time of day."""

from collections.abc import Iterable, Iterator

from battleforge.formulas import tree
from battleforge.formulas.evaluation import Scene, value_of
from battleforge.formulas.tree import Node, Program


def first_alike(programs: Iterable[Program], name: str, count: int) -> list[int]:
    """For each value from 0 up to `count`: the least from 1 on that gives the same results."""
    parts = [part for program in programs for part in _parts_about(program, name)]
    firsts: dict[tuple[object, ...], int] = {}
    results = (tuple(value_of(part, Scene({name: n})) for part in parts) for n in range(1, count))
    return [0, *(firsts.setdefault(each, value) for value, each in enumerate(results, 1))]


def farthest_told_apart(program: Program, most: int) -> int:
    """Any greater distance gives the same results as this, but in a `sum`, `any` or `all`."""
    in_groups = {part for over in program.all_of(tree.Over) for part in over.parts()}
    asked = {each for each in program.all_of(tree.OnBoard) if each.question == "distance"}
    asked -= in_groups
    limits = [0]
    for comparison in program.all_of(tree.Compare):
        operands = {comparison.first, *(operand for _, operand in comparison.steps)}
        constants = {each for each in operands if isinstance(each, tree.Constant)}
        if len(others := operands - constants) == 1 and others <= asked:
            asked -= others
            limits += [each.value for each in constants if isinstance(each.value, int)]
    return most if asked else min(most, max(limits) + 1)


def _parts_about(program: Program, name: str) -> Iterator[Node]:
    """The largest that read this name, and nothing else that can vary."""
    covered: set[Node] = set()
    for part in program.parts() if name in program.names_read else ():
        if part not in covered and not isinstance(part, Program | tree.Statement):
            names = {each.name for each in part.all_of(tree.Name)}
            if names == {name} and not part.has_dice and not part.all_of(tree.Over):
                covered.update(part.parts())
                yield part
