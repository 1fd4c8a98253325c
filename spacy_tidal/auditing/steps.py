"""What to do about a finding, as a command on the user's own files."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from ..report.results import public_name
from ..tables.urls import is_name, without_secrets
from .targets import as_list
from .views import Section, Views

_CAUSED_BY_THE_WORD = ("flips", "swaps", "templates", "names", "matched")
_BLINDING = ("--strategy", "ablation", "--keep-slurs", "--keep-attacks")
_UNNAMED = "model.py:predict"
_DEFAULTS = {"threshold": 0.5, "label_threshold": 0.5, "min_size": 30}


class Step(NamedTuple):
    advice: str
    command: str


@dataclass(frozen=True)
class Given:
    """The arguments of an audit that its report does not hold, as words of a command."""

    files: Sequence[str] = ()
    shared: Sequence[str] = ()
    """How to read the files and find mentions, which every command takes."""
    positive: Sequence[str] = ()
    identities: Sequence[str] = ()
    models: Mapping[str, Sequence[str]] = field(default_factory=dict)
    classes: Sequence[str] = ()
    filter: Sequence[str] = ()

    def public(self) -> "Given":
        """Without the user's folders, for a page that may be shared."""
        return replace(
            self,
            files=list(map(public_name, self.files)),
            shared=list(map(public_name, self.shared)),
            filter=list(map(public_name, self.filter)),
            models={name: list(map(public_name, own)) for name, own in self.models.items()},
        )


def flags(**values: Any) -> list[str]:
    """The flags for these arguments. Python objects, which no flag can name, are left out."""
    words = []
    for name, given in values.items():
        flag = "--" + name.replace("_", "-")
        for value in as_list(given):
            if isinstance(value, bool):
                words += [flag] * value
            elif isinstance(value, int | float) or is_name(value):
                words += [flag, without_secrets(value)]
    return words


def lexicon_flags(lexicon: Any) -> list[str]:
    own = flags(lexicon=[source for source in as_list(lexicon) if source != "default"])
    return own and own + flags(no_default_lexicon="default" not in as_list(lexicon))


class Steps:
    def __init__(self, views: Views, given: Given) -> None:
        self._views, self._given, self._report = views, given, views.report
        named = [name for name in given.files or as_list(self._report["source"]) if name != "-"]
        self._files = [f"./{name}" if name[0] == "-" else name for name in named or ["data.csv"]]
        self._stem = Path(self._files[0]).name.partition(".")[0].lstrip("-")
        self.premise = "" if named else "The commands need the data saved as data.csv."
        """What a caller in Python must save before the commands run."""

    def of(self, finding: Section) -> Step:
        advice, command = self._step(finding)
        is_partial = "--removed-files" in self._given.filter and "--removed-files" not in command
        return Step(advice + " It reads the kept texts alone." * is_partial, command)

    def _step(self, finding: Section) -> Step:
        view = self._views.of(finding)
        kind, can_debias = finding["kind"].partition("_")[0], self._can_debias(view)
        if finding["about"] == "labels" and can_debias:
            return Step(
                "Check a sample of these labels. If they are right, train with these row weights, "
                "which even out the label rates.",
                self._write("debias", "weighted", *self._labels(view), "--strategy", "weight"),
            )
        if kind in _CAUSED_BY_THE_WORD and kind != "names" and can_debias:
            return Step(
                "The identity itself moves the score. Run this on the model’s training data, to "
                "add rows with other identities, and retrain.",
                self._write("debias", "debiased", *self._labels(view)),
            )
        if kind == "removed":
            limit = round((finding["value"] - finding["reference"]) / 2, 3)
            gate = "--fail-over", f"{finding['slice']}.excess_removed_rate={limit:g}"
            return Step(
                "Read the removed texts, and drop or narrow the rules that add most to the gap. "
                "This fails until the gap is halved.",
                self._run("audit", *self._audit(view), *self._given.filter, *gate),
            )
        if kind == "names":
            return Step(
                "Keep people’s names from the model, or train it on texts with the names changed.",
                self._write("counterfactuals", "swapped", "--names", "--to", finding["slice"]),
            )
        if kind in _CAUSED_BY_THE_WORD and not self._given.identities:
            return Step(
                "The identity itself moves the score. Take it out of the texts before the model "
                "sees them. This writes each text that changes, in the column counterfactual: "
                "score those in place of their originals, and audit again.",
                self._write("counterfactuals", "blinded", *_BLINDING),
            )
        listing = [*self._audit(view), "--slices", f"{self._stem}.slices.csv"]
        model = view["inputs"]["model"]
        is_unsaved = bool(model) and not self._given.models.get(model["name"])
        save = " First save the model in model.py, as predict." * is_unsaved
        if finding["about"] == "labels" or kind in _CAUSED_BY_THE_WORD:
            return Step(
                f"Read these texts, whose rows this lists.{save}", self._run("audit", *listing)
            )
        decisions = "flags" if finding["kind"] in ("false_alarms", "scored_high") else "decisions"
        return Step(
            f"Have a person review the model’s {decisions} on such texts. This lists their rows, "
            f"and fails until the gap is halved, so it can hold back the next release.{save}",
            self._run("audit", *listing, *_gate(finding)),
        )

    def _can_debias(self, view: Section) -> bool:
        """`debias` works on mentions, and on one positive class."""
        inputs = view["inputs"]
        return inputs["labels"] and inputs["slices"] == "mentions" and not self._given.positive[1:]

    def _labels(self, view: Section) -> list[str]:
        """The flags that read this view's labels alone."""
        column = view["inputs"]["columns"]["label"]
        sharing = {
            name: own
            for name, own in self._report.get("classes", {}).items()
            if own["inputs"]["columns"]["label"] == column
        }
        own = [name for name, other in sharing.items() if other is view and name != column]
        positive = own or self._given.positive or self._report["settings"]["positive"]
        return flags(label_column=column, positive=positive, **self._changed("label_threshold"))

    def _audit(self, view: Section) -> list[str]:
        """The flags that audit this view again: a model alone, or a class with the others."""
        inputs, given = view["inputs"], self._given
        columns, model = inputs["columns"], inputs["model"]
        if self._views.kind == "class":
            every = [own["inputs"]["columns"] for own in self._views.all.values()]
            words = flags(
                label_column=list(dict.fromkeys(own["label"] for own in every)),
                score_column=[own["score"] for own in every],
                model_class=given.classes,
                by_class=True,
                **self._changed("label_threshold"),
            )
        else:
            classes = model and model["class"] and model["class"].split(" or ")
            words = self._labels(view) + flags(score_column=columns["score"], model_class=classes)
        if model:
            words += given.models.get(model["name"]) or ["--model", _UNNAMED]
        return words + flags(
            skip_bad=bool(view["unscored"] and columns["score"])
            and "--skip-bad" not in given.shared,
            identity_column=given.identities,
            pair_column=columns["pair"],
            weight_column=columns["weight"],
            **self._changed("at_fpr", "min_size"),
            **self._changed("threshold") if self._report["settings"]["at_fpr"] is None else {},
        )

    def _changed(self, *names: str) -> dict[str, Any]:
        settings = self._report["settings"]
        return {name: settings[name] for name in names if settings[name] != _DEFAULTS.get(name)}

    def _write(self, command: str, result: str, *words: str) -> str:
        return self._run(command, *words, "-o", f"{self._stem}.{result}.csv")

    def _run(self, command: str, *words: str) -> str:
        text = flags(text_column=self._report["text_column"])
        return shlex.join(
            ["spacy-tidal", command, *self._files, *text, *self._given.shared, *words]
        )


def _gate(finding: Section) -> list[str]:
    """A limit halfway between the finding's figure and where it should be."""
    figure, gap = finding["figure"], finding["value"] - finding["reference"]
    limit = gap / 2 + finding["reference"] * figure.endswith("_auc")
    name = f"{finding['slice']}.{figure}" + "_gap" * figure.endswith("_rate")
    return ["--fail-over" if gap > 0 else "--fail-under", f"{name}={round(limit, 2):g}"]
