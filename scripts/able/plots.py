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
_LEADER = {"arrowstyle": "-", "color": "#999999", "linewidth": 0.5, "relpos": (0, 0.5)}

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
    points = numpy.array([(0, 0), *(at for places in panels.values() for at in places.values())])
    # Labels are laid out in units in which the points span -1 to 1.
    middle = (points.max(axis=0) + points.min(axis=0)) / 2
    unit = numpy.maximum(numpy.ptp(points, axis=0) / 2, 0.05)
    for axes, (title, places) in zip(_panels(figure, len(panels)), panels.items(), strict=True):
        axes.axhline(0, color="#dddddd", zorder=0)
        axes.axvline(0, color="#dddddd", zorder=0)
        heights = label_heights({group: (at - middle) / unit for group, at in places.items()})
        for group, (agency, beliefs) in places.items():
            axes.scatter(beliefs, agency, s=18, c=_COLORS[0])
            label = (beliefs + 0.07 * unit[1], middle[0] + heights[group] * unit[0])
            axes.annotate(group, (beliefs, agency), label, va="center", size=8, arrowprops=_LEADER)
        axes.set_xlim(middle[1] - 1.1 * unit[1], middle[1] + 1.6 * unit[1])
        axes.set_ylim(middle[0] - 1.25 * unit[0], middle[0] + 1.25 * unit[0])
        axes.set_title(title)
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
