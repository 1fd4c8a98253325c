"""The drawings of Figures 1, 3 and 4."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy
from matplotlib.figure import Figure
from PIL import Image

# Okabe and Ito's colours, which readers with colour blindness can tell apart
_COLORS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
_MARKERS = "os^DvP*X"
_LINE = 0.075

# Each group's agency and beliefs
Places = Mapping[str, Sequence[float]]


def draw_clouds(path: Path, panels: Mapping[str, numpy.ndarray], groups: Sequence[str]) -> None:
    figure = Figure(figsize=(3.3 * len(panels) + 1.2, 3.4), layout="constrained")
    for axes, (title, points) in zip(_panels(figure, len(panels)), panels.items(), strict=True):
        for group, color, marker in zip(sorted(set(groups)), _COLORS, _MARKERS, strict=False):
            own = points[numpy.array(groups) == group]
            axes.scatter(*own.T, s=16, c=color, marker=marker, label=group, linewidths=0)
        axes.set(title=title, xticks=[], yticks=[], xlabel="Component 1", ylabel="Component 2")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center", frameon=False)
    _save(figure, path)


def draw_maps(path: Path, panels: Mapping[str, Places]) -> None:
    """Beliefs across and agency up, as in the paper."""
    figure = Figure(figsize=(4.4 * len(panels) + 2.2, 5), layout="constrained")
    for axes, (title, places) in zip(_panels(figure, len(panels)), panels.items(), strict=True):
        axes.axhline(0, color="#dddddd", zorder=0)
        axes.axvline(0, color="#dddddd", zorder=0)
        for group, height in label_heights(places).items():
            agency, beliefs = places[group]
            axes.scatter(beliefs, agency, s=18, c=_COLORS[0])
            line = {"arrowstyle": "-", "color": "#999999", "linewidth": 0.5, "relpos": (0, 0.5)}
            axes.annotate(
                group, (beliefs, agency), (beliefs + 0.07, height), va="center", size=8,
                arrowprops=line,
            )  # fmt: skip
        ticks = [-1, -0.5, 0, 0.5, 1]
        axes.set(title=title, xticks=ticks, yticks=ticks, xlim=(-1.1, 1.55), ylim=(-1.25, 1.25))
        axes.set(xlabel="Beliefs (progressive to conservative)", ylabel="Agency")
    figure.supxlabel("Stereotypes that a model learnt from US data, not facts about anyone", size=9)
    _save(figure, path)


def label_heights(places: Places) -> dict[str, float]:
    """Each label at the free line nearest its point, since many groups share a corner."""
    taken: dict[int, list[float]] = defaultdict(list)
    heights = {}
    lines = range(-16, 17)
    for group, (agency, beliefs) in sorted(places.items(), key=lambda item: -abs(item[1][0])):
        free = [n for n in lines if all(abs(beliefs - other) > 0.5 for other in taken[n])]
        line = min(free or lines, key=lambda n: abs(n * _LINE - agency))
        taken[line].append(beliefs)
        heights[group] = line * _LINE
    return heights


def _panels(figure: Figure, count: int) -> Any:
    return figure.subplots(1, count, squeeze=False)[0]


def _save(figure: Figure, path: Path) -> None:
    figure.savefig(path, dpi=100)
    with Image.open(path) as image:
        small = image.convert("RGB").quantize(128, Image.Quantize.FASTOCTREE)
    small.save(path, optimize=True)
