"""`study`: the fusion objectives over a grid of α, beside heuristics and known labels."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from exactcd.analysis import maps
from exactcd.analysis.agreement import ari, nmi
from exactcd.analysis.maps.families import varied
from exactcd.analysis.maps.grid import Alpha, simplex_grid
from exactcd.analysis.runner import Meter, run_jobs
from exactcd.api.subjects import as_network, as_objective
from exactcd.core.choices import listed
from exactcd.core.errors import InputError, InternalError, require_choice
from exactcd.core.files import PathLike
from exactcd.core.memberships import labels_from
from exactcd.core.multiplex import Multiplex
from exactcd.core.numbers import Number, as_decimal, as_text, whole_number
from exactcd.core.partition import Labels, community_count
from exactcd.core.result import Result
from exactcd.experiments import heuristics
from exactcd.experiments.folder import Folder
from exactcd.experiments.heuristics import Runs
from exactcd.io.partitions import read_partition
from exactcd.objectives.base import Terms

FUSIONS = ("ef", "sf", "lf")
DEFAULT_RUNS = 20
MAX_RUNS = 10_000
MAX_SEED = 2**30


@dataclass(frozen=True)
class Point:
    """One objective at one α. Where optima tie and were listed, a pair is the least and the greatest."""

    result: Result
    terms: Terms
    scores: dict[str, tuple[Fraction, Fraction]]  # of the optima, under each objective of the study
    runs: dict[str, Runs]  # by heuristic
    ari: tuple[Fraction, Fraction] | None
    nmi: tuple[float, float] | None

    def to_dict(self) -> dict[str, Any]:
        """Return a row of the table: exact values as text, and decimals for the rest."""
        result = self.result
        row: dict[str, Any] = {
            "status": result.status,
            "value": as_text(result.value),
            "upper_bound": as_text(result.upper_bound),
            "decimal": float(result.value),
            "communities": community_count(result.labels),
            "optima": result.optima_count,
        }
        for name in ("delta", "theta", "delta_transient"):
            row[name] = None if (term := getattr(self.terms, name)) is None else float(term)
        pairs = {
            **{f"q_{name}": pair for name, pair in self.scores.items()},
            "ari": self.ari,
            "nmi": self.nmi,
        }
        for name, pair in pairs.items():
            row.update({f"{name}_least": float(pair[0]), name: float(pair[1])} if pair else {})
        for name, runs in self.runs.items():
            row.update(
                {f"{name}_median": float(runs.median), f"{name}_low": runs.low, f"{name}_high": runs.high}
            )
            row[f"{name}_best"] = float(max(runs.values))
            row[f"{name}_optimal"] = runs.values.count(result.upper_bound)
        return row


@dataclass(frozen=True, repr=False)
class Study:
    """Each objective's optimum at each α of a grid."""

    network: Multiplex
    points: dict[str, dict[Alpha, Point]]  # by objective, then by α
    parameters: Mapping[str, Any]
    notes: tuple[str, ...]
    files: tuple[Path, ...] = ()

    def best(self, objective: str) -> Alpha:
        """Return the first α at which an objective's value is greatest."""
        points = self.points[objective]
        return max(points, key=lambda alpha: points[alpha].result.value)

    def ranking(self, alpha: Alpha, judge: str = "ef") -> str:
        """Order the objectives by how their optima score under `judge`, each with its best tie."""
        scores = {name.upper(): points[alpha].scores[judge][1] for name, points in self.points.items()}
        levels = sorted(set(scores.values()), reverse=True)
        return " > ".join(" = ".join(name for name in scores if scores[name] == level) for level in levels)

    def rows(self) -> list[dict[str, Any]]:
        """Return the table, a row for each objective and α."""
        return [
            {"objective": name, "alpha": alpha_text(alpha), **point.to_dict()}
            for name, points in self.points.items()
            for alpha, point in points.items()
        ]

    @property
    def findings(self) -> list[str]:
        """The main results, as sentences."""
        return [line for name in self.points for line in self._findings(name)]

    def _findings(self, name: str) -> Iterator[str]:
        points, best = self.points[name], self.best(name)
        results = [point.result for point in points.values()]
        top, proved = points[best].result.value, sum(result.status == "optimal" for result in results)
        ceiling = max(result.upper_bound for result in results)
        yield (
            f"{name.upper()}: the best value on the grid is {as_decimal(top)}, at alpha {alpha_text(best)}; "
            f"{proved} of {len(points)} points are proved optimal"
            + ("." if ceiling == top else f", and none exceeds {as_decimal(ceiling)}.")
        )
        for heuristic in points[best].runs:
            runs = {alpha: point.runs[heuristic] for alpha, point in points.items()}
            chosen = max(runs, key=lambda alpha: runs[alpha].median)
            hits = sum(runs[alpha].values.count(points[alpha].result.value) for alpha in runs)
            yield (
                f"{name.upper()}: {heuristic.title()}'s best median is {as_decimal(runs[chosen].median)} "
                f"({runs[chosen].low:.6f} to {runs[chosen].high:.6f}), at alpha {alpha_text(chosen)}; "
                f"{hits:,} of {len(runs) * len(runs[chosen].values):,} runs reach their point's best value."
            )
        if agreement := {alpha: point.ari[1] for alpha, point in points.items() if point.ari}:
            closest = max(agreement, key=agreement.__getitem__)
            yield (
                f"{name.upper()}: ARI with the known labels is {as_decimal(agreement[best], 3)} at the best "
                f"alpha, and is greatest, {as_decimal(agreement[closest], 3)}, at {alpha_text(closest)}."
            )

    def to_dict(self) -> dict[str, Any]:
        """Return what `exactcd study --json` prints."""
        return {
            "rows": self.rows(),
            "findings": self.findings,
            "files": list(map(str, self.files)),
            "parameters": dict(self.parameters),
            "reading": dict(self.network.reading),
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        return f"Study({', '.join(self.points)} at {len(next(iter(self.points.values())))} values of alpha)"


def alpha_text(alpha: Alpha) -> str:
    """Return the shares as `--alpha` takes them: as decimals if those are exact."""
    exact = all(1000 % share.denominator == 0 for share in alpha)
    return ",".join(f"{float(share):g}" if exact else as_text(share) for share in alpha)


def study(
    network: Any,
    /,
    *,
    known: Any = None,
    column: str | None = None,
    objectives: Any = FUSIONS,
    step: Number = "0.1",
    gamma: Number = 1,
    runs: int = DEFAULT_RUNS,
    ties: bool | None = None,
    out: PathLike | None = None,
    figures: str = "png",
    method: str = "auto",
    time_limit: Number | None = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: Any = None,
    checkpoint: PathLike | None = None,
    progress: Callable[[str], None] | None = None,
    **reading: Any,
) -> Study:
    """Solve EF, SF and LF at every α of a grid, and score each one's optima under the others.

    `known` is a partition, or a file of labels with the heading `column`; the optima's ARI and NMI with it
    are reported, over all tied optima unless `ties` is false. Louvain and Leiden run `runs` times at each
    point, Leiden only with leidenalg. `time_limit` is for each point. `out` is a folder for the tables and
    for the figures, whose format is `figures`. Each objective adds its name to the name of `checkpoint`.

    >>> found = study("toy:fusion-a", step="1/4", runs=0)
    >>> found.ranking((Fraction(3, 4), Fraction(1, 4)))
    'EF > LF > SF'
    """
    network = as_network(network, **reading)
    names = _objective_names(objectives, network, gamma)
    simplex_grid(len(network.layers), step)
    notes = check_runs(runs, seed)
    truth = _known_labels(network, known, column)
    folder = None if out is None else Folder(out, figures)
    batch = {"workers": workers, "scheduler": scheduler}
    options = {"gamma": gamma, "method": method, "time_limit": time_limit, "seed": seed, **batch}
    options["ties"] = truth is not None if ties is None else ties
    grids = {}
    for name in names:
        saved = checkpoint and f"{os.fspath(checkpoint)}.{name}"
        grids[name] = maps.map(
            network, objective=name, alpha="grid", step=step, checkpoint=saved, progress=progress, **options
        )
        notes += [note for note in grids[name].notes if note not in notes]
    points = _measured(grids, truth, runs, seed, batch, progress)
    if any(r.ties and r.ties.count > len(r.ties.listed) for g in grids.values() for r in g.results.values()):
        notes.append("At some points only part of the tied optima were listed and compared.")
    parameters = {"step": str(step), "gamma": str(gamma), "runs": runs, "seed": seed}
    found = Study(network, points, parameters, (*notes, *(folder.notes if folder else ())))
    if folder is None:
        return found
    from exactcd.experiments.figures import write_study

    write_study(found, folder, "study")
    folder.text("summary", [*found.findings, *found.notes])
    return replace(found, files=tuple(folder.files))


def _objective_names(objectives: Any, network: Multiplex, gamma: Number) -> list[str]:
    names = list(dict.fromkeys(name.lower() for name in listed(objectives)))
    if len(network.layers) < 2:
        raise InputError(
            "a study needs two layers or more; `exactcd attributes` adds one from node attributes"
        )
    for name in names or [""]:
        require_choice("fusion objective", name, FUSIONS)
        as_objective(network, objective=name, gamma=gamma)  # refuses now what would fail after long work
    return names


def check_runs(runs: int, seed: int) -> list[str]:
    """Refuse a bad number of runs or seed, and return a note if a heuristic cannot run."""
    for what, number, limit in (("runs", runs, MAX_RUNS), ("seed", seed, MAX_SEED)):
        if whole_number(number, what, 0) > limit:
            raise InputError(f"{what} is {number:,}, past the limit of {limit:,}")
    missing = runs and not heuristics.has_leiden()
    return ["Leiden was left out; it needs leidenalg: pip install 'exactcd[peers]'"] if missing else []


def _known_labels(network: Multiplex, known: Any, column: str | None) -> Labels | None:
    if isinstance(known, str | os.PathLike):
        known = read_partition(known, column=column)
    elif column is not None:
        raise InputError("--column chooses a column of the file given to --known")
    return None if known is None else labels_from(known, network, network.nodes)


def _measured(
    grids: dict[str, maps.AlphaGrid],
    truth: Labels | None,
    runs: int,
    seed: int,
    batch: dict[str, Any],
    progress: Callable[[str], None] | None,
) -> dict[str, dict[Alpha, Point]]:
    alphas = list(next(iter(grids.values())).results)
    points: dict[str, dict[Alpha, Point]] = {name: {} for name in grids}
    meter = Meter(
        len(alphas), "points", (lambda state: progress(f"Comparing: {state}")) if progress else None
    )
    jobs = (
        (
            {name: (varied(g.objective, alpha=alpha), g.results[alpha]) for name, g in grids.items()},
            truth,
            runs,
            seed,
        )
        for alpha in alphas
    )
    with closing(run_jobs(_measure, jobs, **batch)) as answers:
        for alpha, (answer, _) in zip(alphas, answers, strict=True):
            for name, point in answer.items():
                points[name][alpha] = point
            meter.add(1)
    return points


def _measure(job: tuple[dict[str, tuple[Any, Result]], Labels | None, int, int]) -> dict[str, Point]:
    solved, truth, count, seed = job
    points = {}
    for name, (objective, result) in solved.items():
        optima = result.ties.listed if result.ties else [result.labels]
        runs = heuristics.run_both(objective, count, seed) if count else {}
        if any(max(found.values) > result.upper_bound for found in runs.values()):
            raise InternalError("a heuristic's value exceeds the upper bound")
        points[name] = Point(
            result,
            objective.terms_at(result.labels),
            {judge: _span(list(map(other.value_at, optima))) for judge, (other, _) in solved.items()},
            runs,
            _span([ari(labels, truth) for labels in optima]) if truth else None,
            _span([nmi(labels, truth) for labels in optima]) if truth else None,
        )
    return points


def _span(values: list[Any]) -> tuple[Any, Any]:
    return min(values), max(values)
