"""A graph of chances and choices, valued for every health that the hero may have at once."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

ROUNDING = 1e-14  # what sums of chances may be off by

Values = NDArray[np.float64]  # by node, and then by the hero's health


class _Layer:
    """Nodes of one kind that do not depend on each other."""

    def __init__(self) -> None:
        self.nodes, self.bounds, self.children = array("q"), array("q", [0]), array("q")
        self.weights = array("d")


class ValueGraph:
    """Within a round, a node leads only to those at a greater depth, and to damage nodes.

    A damage node leads on to the next round. A node that is never connected is worth nothing.
    """

    LOST, WON = 0, 1  # the first two nodes

    def __init__(self) -> None:
        self.nodes, self.edges = self.WON + 1, 0
        self._layers: defaultdict[tuple[int, bool], _Layer] = defaultdict(_Layer)
        self._damage_nodes: dict[tuple[int, int], int] = {}

    def new_node(self) -> int:
        self.nodes += 1
        return self.nodes - 1

    def damage_node(self, child: int, loss: int) -> int:
        """A node that is worth what `child` is with that much less health."""
        if (child, loss) not in self._damage_nodes:
            self._damage_nodes[child, loss] = self.new_node()
        return self._damage_nodes[child, loss]

    def connect(
        self, node: int, depth: int, children: list[int], weights: list[float] | None
    ) -> None:
        """The average of its children, or with no weights the best. An average may lead to a
        choice of its own depth.
        """
        layer = self._layers[depth, weights is None]
        layer.nodes.append(node)
        layer.children.extend(children)
        layer.bounds.append(len(layer.children))
        layer.weights.extend(weights or ())
        self.edges += len(children)

    def sweeps(self, root: int, health: int) -> Iterator[float]:
        """The root's value with 1, 2, 3 and more rounds to go, until that can change no more."""
        values = np.zeros((self.nodes, health + 1))
        values[self.WON, 1:] = 1
        children, losses = np.array(list(self._damage_nodes), np.intp).reshape(-1, 2).T[:, :, None]
        damage_nodes = list(self._damage_nodes.values())
        left = np.maximum(0, np.arange(health + 1) - losses)
        layers = [self._layers[key] for key in sorted(self._layers, reverse=True)]
        steps = [(np.asarray(layer.nodes), self._rule(layer)) for layer in layers]
        while True:
            for nodes, rule in steps:
                values[nodes] = rule(values)
            is_certain = values[root, health] > 1 - ROUNDING
            yield 1.0 if is_certain else float(values[root, health])
            next_round = values[children, left]
            if is_certain or np.array_equal(values[damage_nodes], next_round):
                return
            values[damage_nodes] = next_round

    def _rule(self, layer: _Layer) -> Callable[[Values], Values]:
        children, bounds = np.asarray(layer.children), np.asarray(layer.bounds)
        if not layer.weights:
            counts = np.diff(bounds)
            rows = [np.flatnonzero(counts > rank) for rank in range(counts.max())]
            return partial(_best, [(at, children[bounds[at] + k]) for k, at in enumerate(rows)])
        shape = len(layer.nodes), self.nodes
        matrix = csr_array((np.asarray(layer.weights), children, bounds), shape)
        return lambda values: np.asarray(matrix @ values)


def _best(ranks: list[tuple[NDArray[np.intp], NDArray[np.int64]]], values: Values) -> Values:
    """Each rank is the rows that have so many children, and those children."""
    best = values[ranks[0][1]]
    for rows, children in ranks[1:]:
        best[rows] = np.maximum(best[rows], values[children])
    return best
