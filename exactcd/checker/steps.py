"""The proof's tree. Each step returns an upper bound on the gain of every partition of its problem.

`limit` is the most communities that a partition may have. Dropping it only admits more partitions.
"""

from fractions import Fraction
from typing import Any

from . import columns, cuts, subsets
from . import reading as read
from .problem import Problem, Vector, blocks, components, find, total

MAX_DEPTH = 128
Step = dict[str, Any]


def bound(problem: Problem, value: Any, limit: int | None = None, depth: int = 0) -> Fraction:
    read.at_most(depth, MAX_DEPTH, "nested steps")
    step = read.record(value, "a step")
    kinds = ("positive", "split", "merge", "branch", "subsets", "columns", "cuts")
    kind = read.choice(step.get("kind"), "a step's kind", kinds)
    with read.within(kind):
        if kind == "positive":
            gain = Fraction(sum(weight for _, _, weight in problem.positive_pairs()), problem.scale)
        elif kind == "split":
            gain = _split(problem, step, depth + 1)
        elif kind == "merge":
            gain = _merge(problem, step, depth + 1)
        elif kind == "branch":
            gain = _branch(problem, step, limit, depth + 1)
        elif kind == "subsets":
            gain = subsets.optimum(problem, limit)
        elif kind == "columns":
            gain = columns.bound(problem, step)
        else:
            gain = cuts.bound(problem, step, limit)
    return problem.rounded_down(gain)


def _split(problem: Problem, step: Step, depth: int) -> Fraction:
    """Pairs inside a group gain at most its bound, and pairs between groups their positive weights."""
    groups = read.labels(step.get("groups"), "groups", problem.size)
    parts = blocks(groups)
    proofs = read.sequence(step.get("proofs"), "proofs", len(parts))
    gain = Fraction(sum(w for i, j, w in problem.positive_pairs() if groups[i] != groups[j]), problem.scale)
    for number, (part, proof) in enumerate(zip(parts, proofs, strict=True)):
        with read.within(f"group {number}"):
            gain += bound(problem.restricted(part), proof, None, depth)
    return gain


def _branch(problem: Problem, step: Step, limit: int | None, depth: int) -> Fraction:
    """Two nodes are either together or apart. If a twin of j is with i, a swap puts j there instead."""
    i, j = read.distinct(step.get("pair"), "pair", problem.size, 2)
    groups, repulsion = components(problem.size, [(i, j)]), read.rational(step.get("repulsion"), "repulsion")
    with read.within(f"{i} and {j} together"):
        together = problem.gain(groups) + bound(
            problem.contracted(groups), step.get("together"), limit, depth
        )
    twins = read.distinct(step.get("twins", []), "twins", problem.size)
    for k in twins:
        rows = [
            {x: a for x, a in problem.attraction[node].items() if a and x not in (j, k)} for node in (j, k)
        ]
        alike = (rows[0], problem.out[j], problem.into[j]) == (rows[1], problem.out[k], problem.into[k])
        read.require(alike and k not in (i, j), f"node {k} is no twin of {j}")
    with read.within(f"{i} and {j} apart"):
        repelled = problem.repelled([(i, k, repulsion) for k in (j, *twins)])
        return max(together, bound(repelled, step.get("apart"), limit, depth))


def _merge(problem: Problem, step: Step, depth: int) -> Fraction:
    """Join groups that some optimum keeps together.

    Let i and j be apart. Moving i to j's community changes the gain by d_i, and moving j to i's by d_j.
    Then q d_i + p d_j >= (p + q) w_ij - Σ_k |q w_ik - p w_jk|, so if that is not negative, one of the two
    moves loses nothing.
    """
    rows, out, into = [dict(row) for row in problem.attraction], list(problem.out), list(problem.into)
    now = Problem(rows, problem.costs, out, into, problem.scale)  # a group lives at its leader's place
    all_out, all_into, leader = total(out), total(into), list(range(problem.size))
    for number, entry in enumerate(read.sequence(step.get("steps"), "steps")):
        with read.within(f"step {number}"):
            i, j = (find(leader, x) for x in read.distinct(read.sequence(entry, "it", 4)[:2], "it", now.size))
            p, q = read.integers(entry[2:], "p, q", signed=False)
            read.require(i != j and p + q > 0, "it needs two different groups, and p + q > 0")
            near = rows[i].keys() | rows[j].keys() | {i, j}
            risk = sum(abs(q * now.weight(i, k) - p * now.weight(j, k)) for k in near - {i, j})
            # Towards every other group there is only the penalty.
            for side, other, everyone in ((out, into, all_into), (into, out, all_out)):
                rest = _difference(1, everyone, 1, total(other[k] for k in near))
                risk += now.penalty(_difference(q, side[i], p, side[j]), rest)
            read.require((p + q) * now.weight(i, j) >= risk, "the two groups may be better apart")
        if len(rows[i]) < len(rows[j]):
            i, j = j, i
        for k, pull in rows[j].items():
            del rows[k][j]
            if k != i:
                rows[i][k] = rows[k][i] = rows[i].get(k, 0) + pull
        leader[j], out[i], into[i] = i, total((out[i], out[j])), total((into[i], into[j]))
    groups = read.renumbered(find(leader, node) for node in range(problem.size))
    return problem.gain(groups) + bound(problem.contracted(groups), step.get("then"), None, depth)


def _difference(a: int, x: Vector, b: int, y: Vector) -> Vector:
    """Return |a x - b y|, entry by entry."""
    return {l: abs(a * x.get(l, 0) - b * y.get(l, 0)) for l in x.keys() | y.keys()}
