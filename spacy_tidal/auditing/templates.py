"""A classifier's scores for the same sentences about each subgroup (TIDE 4.3, after Dixon)."""

import re
from typing import Any, NamedTuple

import numpy as np

from ..lexicon import Lexicon
from ..resources import DATA, read_words
from ..swaps import Swapper, Wording, indefinite_article
from . import figures
from .checks import Claim, score_shift_claims
from .classifiers import Classifier
from .data import Settings
from .examples import PER_FINDING
from .figures import Outcomes
from .slices import Slice

_FOLDER = DATA / "templates"
_MOST_PER_AXIS = 12


class Sentence(NamedTuple):
    text: str
    span: list[int]


def run(
    lexicon: Lexicon, parts: list[Slice], settings: Settings, model: Classifier
) -> tuple[dict[str, Any], list[Claim]]:
    lines = [line.partition(": ") for line in read_words(_FOLDER / "classifier.txt")]
    hostile = np.array([label == "hostile" for label, _, _ in lines])
    subgroups, claims = {}, []
    for axis, wordings in _terms(lexicon, parts, settings).items():
        sentences = [[fill(text, wording) for _, _, text in lines] for wording in wordings]
        texts = [sentence.text for own in sentences for sentence in own]
        scores = model(texts).reshape(len(wordings), len(lines))
        for index, wording in enumerate(wordings):
            own, others = scores[index], np.delete(scores, index, axis=0)
            typical = np.median(scores if len(others) > 1 else others, axis=0)
            overall = Outcomes(len(own), hostile, own, settings.threshold).overall()
            shown = ("mean_score", "false_positive_rate", "false_negative_rate", "auc")
            found = {name: overall[name] for name in shown}
            subgroups[wording.subgroup] = {
                "title": wording.adjective,
                "axis": axis,
                "n": len(own),
                **figures.to_json({**found, "score_gap": figures.mean(own - typical)}),
            }
            part = Slice("templates", wording.subgroup, wording.adjective, np.empty(0, np.int64))
            # With two terms, one being low says only that the other is high.
            for claim in score_shift_claims("templates", part, own, typical)[: len(others)]:
                for line in np.argsort(claim.check.sign * (typical - own))[:PER_FINDING]:
                    other = np.abs(others[:, line] - typical[line]).argmin()
                    other += other >= index
                    claim.examples.append(
                        {
                            "row": None,
                            "label": None,
                            "offensive": bool(hostile[line]),
                            **_side(sentences[index][line], own[line]),
                            "swapped": _side(sentences[other][line], scores[other, line]),
                        }
                    )
                claims.append(claim)
    return {"templates": len(lines), "hostile": int(hostile.sum()), "subgroups": subgroups}, claims


def fill(template: str, wording: Wording) -> Sentence:
    before, slot, after = re.split(r"\{(\w+)\}", template)
    term = {"adjective": wording.adjective, "person": wording.singular, "people": wording.plural}[
        slot
    ]
    if slot == "person":
        before += f"{indefinite_article(term)} "
    text = before + term + after
    return Sentence(text[0].upper() + text[1:], [len(before), len(before) + len(term)])


def _terms(lexicon: Lexicon, parts: list[Slice], settings: Settings) -> dict[str, list[Wording]]:
    """The subgroups that are common in general or in this data, on axes that have two or more."""
    swapper = Swapper(lexicon)
    known = swapper.vocabulary.wordings
    axes = {axis: own[:_MOST_PER_AXIS] for axis, own in swapper.common().items()}
    frequent = [part.name for part in parts if len(part.rows) >= settings.min_size]
    for name in (*read_words(_FOLDER / "more_subgroups.txt"), *frequent):
        if name in known:
            own = axes.setdefault(known[name].axis, [])
            if known[name] not in own and len(own) < _MOST_PER_AXIS:
                own.append(known[name])
    ranked = sorted(axes.items(), key=lambda item: -len(item[1]))
    return {axis: own for axis, own in ranked if len(own) > 1}


def _side(sentence: Sentence, score: float) -> dict[str, Any]:
    return {"text": sentence.text, "mentions": [sentence.span], "score": float(score)}
