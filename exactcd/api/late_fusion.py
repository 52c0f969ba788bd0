"""Late fusion whose transient partitions are the layers' own optima."""

from exactcd.core.errors import InputError
from exactcd.core.multiplex import Multiplex
from exactcd.core.partition import Labels
from exactcd.core.problem import Problem
from exactcd.objectives.fusion import Modularity
from exactcd.objectives.late_fusion import TransientFusion
from exactcd.solvers.driver import optimise_with_ties
from exactcd.solvers.task import Task


class LateFusion(TransientFusion):
    """Q_LF = Q_EF on the transient layers τ(G_l, T_l).

    `transient` gives the partitions T_l, as a list or a dict by layer name. Any that it leaves out is an
    optimum of its layer, found on first use. Among tied optima the rule is fixed: take those in which pairs
    of positive modularity connect every community (so isolated nodes stay alone), and of these the first
    in canonical order. `notes` says when there was a tie.

    `rule` is `absorbing`, or `cluster` for the cluster networks of Appendix F.

    >>> path = Multiplex.from_edges(4, [(0, 1), (1, 2), (2, 3)])
    >>> LateFusion(path).terms([{0, 3}, {1, 2}]).theta
    Fraction(-5, 18)
    """

    @property
    def transient(self) -> dict[str, Labels]:
        """The transient partition of each active layer, by name."""
        if any(term.layer.name not in self._transient for _, term in self.active):
            task = Task()
            settled = task.deadline.supervise(lambda: self.settled(task))
            if task.deadline.interrupted or settled is None:
                raise KeyboardInterrupt
            if settled is not self:
                raise InputError("a layer's optima could not all be found; give its transient partition")
        return super().transient

    @property
    def problem(self) -> Problem:
        """The objective as the solvers see it."""
        _ = self.transient  # first, since Python 3.11 holds one lock for every objective's cached problem
        return super().problem

    def settled(self, task: Task) -> "LateFusion":
        """Solve the layers that lack a transient partition, and return this objective.

        Failing that, return a copy that uses the best partitions found; this one stays open.
        """
        provisional = {}
        for _, term in self.active:
            name = term.layer.name
            if name in self._transient:
                continue
            layer = Modularity(Multiplex.from_layers(self.items, [term.layer]), gamma=self.gamma)
            outcome, ties = optimise_with_ties(layer.problem, task, wanted=0)
            if ties is None or ties.first_connected is None or task.deadline.expired():
                provisional[name] = outcome.labels
                continue
            self._transient[name] = ties.first_connected
            if ties.count > 1:
                self.notes.append(
                    f"Layer {name!r} has tied optima; the tie rule chose its transient partition."
                )
        if not provisional:
            return self
        transient = {**self._transient, **provisional}
        copy = LateFusion(
            self.network, alpha=self.alpha, gamma=self.gamma, transient=transient, rule=self.rule
        )
        copy.notes = [
            *self.notes,
            f"The optima of layer {next(iter(provisional))!r} could not all be found, so the tie rule was "
            "not applied. The value is for the best transient partitions found, and the bound is 1, which "
            "holds for any. Allow more time, or give the transient partitions.",
        ]
        return copy
