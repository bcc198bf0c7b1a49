"""How time and memory grow with n and with h, for every contender on the same layers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measure import Measurement
from benchmarks.workloads import CONTENDERS, PRODUCT, PYTHON_STAGE, Bench

BASELINE_SECONDS = 30


@dataclass(frozen=True)
class Series:
    """Layers with rational weights and d = p = 2, in which one size varies."""

    variable: str
    fixed: str
    shapes: Mapping[int, tuple[int, int]]
    """The n and h for each value of the variable."""


SERIES = (
    Series("n", "h = 2", {n: (n, 2) for n in (4, 6, 8, 10, 12, 14, 16)}),
    Series("h", "n = 10", {h: (10, h) for h in (1, 2, 3, 4)}),
)

Results = dict[int, dict[str, Measurement]]


def run_series(bench: Bench, series: Series) -> Iterator[tuple[int, dict[str, Measurement]]]:
    """The contenders' results at each size. A baseline drops out after its first time-out."""
    running = list(CONTENDERS)
    for value, (n, h) in series.shapes.items():
        layer = bench.layer(n, h, 2, 2)
        row = {
            name: bench.contend(name, layer)
            if name in (PRODUCT, PYTHON_STAGE)
            else bench.contend(name, layer, BASELINE_SECONDS)
            for name in running
        }
        running = [name for name in running if row[name].finished]
        yield value, row


def plot(results: list[tuple[Series, Results]], path: Path) -> None:
    """Time above and memory below, a column for each series. A hollow triangle is a run that was stopped."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 6.5), layout="constrained")
    panels = figure.subplots(2, len(results), sharex="col", sharey="row", squeeze=False)
    for column, (series, rows) in enumerate(results):
        for panel, quantity in zip(panels[:, column], ("seconds", "megabytes"), strict=True):
            for colour, name in enumerate(CONTENDERS):
                runs = {value: row[name] for value, row in rows.items() if name in row}
                heights = [getattr(run, quantity) for run in runs.values()]
                done = [run.finished for run in runs.values()]
                style = "-" if name in CONTENDERS[:3] else "--"
                panel.plot(list(runs), heights, f"C{colour}o{style}", markevery=done, label=name)
                if not done[-1]:
                    panel.plot(list(runs)[-1], heights[-1], f"C{colour}^", fillstyle="none", markersize=10)
            panel.set(yscale="log", xticks=list(rows))
            panel.yaxis.set_major_formatter("{x:g}")
            panel.grid(alpha=0.3)
        panels[0, column].set_title(f"{series.fixed}, d = p = 2, rational weights")
        panels[1, column].set_xlabel(series.variable)
    panels[0, 0].set_ylabel("seconds, whole command")
    panels[1, 0].set_ylabel("MB, largest process")
    title = f"△ stopped at {BASELINE_SECONDS} s; dashed lines do not run Lean"
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=5, title=title)
    figure.savefig(path, dpi=110)
