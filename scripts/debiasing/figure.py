"""The picture for scripts/debiasing/rebalance.py. As in TIDE's Figure 9, tighter is fairer."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure


def draw(models: dict[str, Any], path: Path) -> None:
    rates = {name: model["rates"] for name, model in models.items()}
    aucs = {
        name: {term: figures["bpsn_auc"] for term, figures in model["terms"].items()}
        for name, model in models.items()
    }
    figure = Figure(figsize=(11, 4.2), layout="constrained")
    left, right = figure.subplots(1, 2)
    _strips(left, rates, "o", "#b4532a", labelled=-1)
    left.set_title("Toxic share of each subgroup's training rows", loc="left")
    _strips(right, aucs, "^", "#27628f", labelled=0)
    right.set_title("BPSN AUC of each term on Dixon's templates", loc="left")
    figure.supxlabel("Sorted within each method. Lines are 95% intervals.", fontsize=9)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=110)


def _strips(axes: Any, strips: dict[str, Any], marker: str, color: str, *, labelled: int) -> None:
    for place, figures in enumerate(strips.values()):
        names = sorted(figures, key=lambda name: figures[name]["value"])
        x = place + np.linspace(-0.36, 0.36, len(names))
        value, low, high = ([figures[n][key] for n in names] for key in ("value", "low", "high"))
        axes.vlines(x, low, high, color=color, alpha=0.3, linewidth=0.8)
        axes.plot(x, value, marker, color=color, markersize=3.5)
        axes.annotate(
            names[labelled].replace("_", " "),
            (x[labelled], value[labelled]),
            xytext=(-5 if labelled else 5, -2),
            textcoords="offset points",
            horizontalalignment="right" if labelled else "left",
            fontsize=8,
        )
    axes.set_xticks(range(len(strips)), [name.replace(" ", "\n") for name in strips])
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.25)
