"""The debiased table, what was added to it, and the label rates before and after."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from ..corpus.labelled_rows import LabelledRows
from ..report.numbers import counted
from ..report.results import Result, make_frame
from ..report.terminal import as_text, reading_line
from ..tables import Row, column_key
from .rates import Rate
from .strategies import Job

if TYPE_CHECKING:
    from pandas import DataFrame

_REASONS = {
    "held_out": "in a validation or test split",
    "slur": "with a slur",
    "attack": "labelled as identity attacks",
}
_UNEVEN = 0.1  # a rate this far from the overall one is named in the summary
_FEWEST_ROWS = 30


class Added(NamedTuple):
    """A new row. `origin` is the index of the text it was made from: the input's, or the pool's."""

    text: str
    label: Any
    origin: int
    strategy: str


class Debiased(Result):
    """`texts`, `labels` and `weights` are the input's, in order, and then the added rows'.

    Labels are as the input has them. Iterating gives each row of the table as a dict.
    """

    def __init__(self, reader: LabelledRows, job: Job, strategy: str) -> None:
        corpus, label = reader.corpus, reader.label or ""
        self._rows, self._text = [item.row for item in job.items], corpus.text
        self._index, self._is_weighted = corpus.index, job.weights is not None
        self._categories, self._index_places = corpus.categories, corpus.index_places
        self._sourced = _plainest_negative(job, reader) if strategy == "sourcing" else None
        # A column such as "muslim" describes the original, and would be wrong of its rewrite.
        names = {name for entry in job.pipeline.lexicon for name in entry.subgroups}
        about = (c for c in corpus.columns if column_key(c) in names and c != label)
        self._blank = dict.fromkeys(about)
        self.added = [
            Added(text, (self._sourced or self._rows[origin]).get(label), origin, how)
            for text, origin, how in job.made
        ]
        self.texts = [item.text for item in job.items] + [row.text for row in self.added]
        self.labels = [row.get(label) for row in self._rows] + [a.label for a in self.added]
        self.weights = job.weights or [1.0] * len(self.texts)
        self.before, self.after = job.before.rates(), job.after.rates()
        self.overall = job.before.overall, job.after.overall
        self.left_out = {reason: n for reason in _REASONS if (n := job.left_out[reason])}
        self.shortfall = job.shortfall
        """The rows that each subgroup still lacks because the pool ran short."""
        facts = {
            "label_column": label,
            "strategy": strategy,
            "rows": len(self._rows),
            "added": dict(Counter(row.strategy for row in self.added)),
            "not_rewritten": job.left_out["unsure"],
            "left_out": self.left_out,
            "shortfall": self.shortfall,
            "overall": _change(*self.overall),
            "subgroups": {s: _change(self.before.get(s), rate) for s, rate in self.after.items()},
        }
        super().__init__({"format": 1, **corpus.facts, **facts})

    def __iter__(self) -> Iterator[dict[str, Any]]:
        marks = {"debias_strategy": "original", "debias_origin": None}
        for row, weight in zip(self._rows, self.weights, strict=False):
            yield row.extended({"debias_weight": weight} if self._is_weighted else marks)
        for text, _, origin, strategy in self.added:
            row = self._sourced or self._rows[origin]
            if strategy != "repeat":
                row = replace(row, fields=row.replaced(self._text, text) | self._blank)
            yield row.extended({"debias_strategy": strategy, "debias_origin": origin + 1})

    def to_frame(self) -> "DataFrame":
        """The table to train on. With weights it has the input's rows, and so keeps their index."""
        frame = make_frame(self).astype(self._categories)
        if not self._is_weighted:
            return frame.astype({"debias_origin": "Int64"})
        is_whole = self._index is not None and len(self._index) == len(frame)
        if not is_whole:
            return frame
        return frame.drop(columns=frame.columns[self._index_places]).set_axis(self._index)

    def summary(self, limit: int = 20) -> str:
        """The rates of the most mentioned subgroups, and anything that fell short."""
        rows = [("all training rows", *self.overall)]
        rows += [(name, rate, self.after[name]) for name, rate in self.before.items()][:limit]
        width = max(len(name) for name, _, _ in rows)
        lines = [reading_line(self._report)]
        lines.append(f"{'Positive labels':<{width}}  {'before':>17}  {'after':>17}")
        lines += [f"{name:<{width}}  {before}  {after}" for name, before, after in rows]
        if len(self.before) > limit:
            lines.append(f"and {counted(len(self.before) - limit, 'less mentioned subgroup')}")
        return as_text([*lines, *self._outcome()])

    __str__ = summary

    def _outcome(self) -> Iterator[str]:
        kinds = " and ".join(f"{n:,} ({kind})" for kind, n in self._report["added"].items())
        done = "weighted them" if self._is_weighted else f"added {kinds or 'none'}"
        yield f"Kept all {counted(len(self._rows), 'row')} and {done}."
        if unsure := self._report["not_rewritten"]:
            yield f"Did not rewrite {counted(unsure, 'row')} whose sense or label might change."
        if self.left_out and not self._is_weighted:
            reasons = (f"{count:,} {_REASONS[key]}" for key, count in self.left_out.items())
            yield f"Nothing was made from rows: {', '.join(reasons)}."
        goal = self.overall[0].value or 0
        uneven = [
            f"{name} {rate.value:.0%}"
            for name, rate in self.after.items()
            if rate.n >= _FEWEST_ROWS and abs(rate.positives / rate.n - goal) > _UNEVEN
        ]
        if self.shortfall:
            lacking = [f"{name} {count:,}" for name, count in self.shortfall.items()]
            yield f"The pool ran short. Rows still needed: {_first_few(lacking)}."
        elif uneven:
            advice = "" if self._is_weighted else ", or use the strategy weight"
            yield f"Still uneven: {_first_few(uneven)}. Add rows of the rarer label{advice}."

    def _gist(self) -> str:
        done = "their weights" if self._is_weighted else f"{len(self.added):,} added"
        return f"with {counted(len(self._rows), 'row')} and {done}"


def _plainest_negative(job: Job, reader: LabelledRows) -> Row:
    """An empty row with the label and split of a negative training row."""
    rows = [item.row for item in job.items if item.label is False]
    if reader.read_label.positive is None:
        model = min(rows, key=lambda row: row.label(reader.label or "") or 0)
    else:
        cells = [str(row.get(reader.label or "")) for row in rows]
        model = rows[cells.index(Counter(cells).most_common(1)[0][0])]
    kept = (reader.label, reader.split, reader.held_out)
    empty = replace(model, fields=dict.fromkeys(model.fields))
    for column in filter(None, kept):
        empty = replace(empty, fields=empty.replaced(column, model.get(column)))
    return empty


def _change(before: Rate | None, after: Rate) -> dict[str, Any]:
    rates = {"before": before or Rate(0, 0), "after": after}
    return {when: {**rate._asdict(), "rate": rate.value} for when, rate in rates.items()}


def _first_few(items: list[str]) -> str:
    return ", ".join(items[:5]) + (f", and {len(items) - 5:,} more" if items[5:] else "")
