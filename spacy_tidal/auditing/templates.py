"""A classifier's scores for the same sentences about each subgroup (TIDE 4.3, after Dixon)."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..lexicon import Lexicon
from ..resources import DATA, read_words
from ..stats.design import Design
from ..swaps import Swapper, Wording, indefinite_article, named_races, typical_names
from . import figures
from .checks import Claim, score_shift_claims
from .examples import PER_FINDING
from .figures import Outcomes
from .slices import Slice

_FOLDER = DATA / "templates"
_MOST_PER_AXIS = 12
_SLOT = r"\{(\w+)\}"
_GENDERS = ("female", "male")
_FIGURES = ("mean_score", "false_positive_rate", "false_negative_rate", "auc")


class Sentence(NamedTuple):
    text: str
    span: list[int]


class Filled(NamedTuple):
    """The same sentences about one subgroup."""

    subgroup: str
    title: str
    sentences: list[Sentence]


@dataclass(frozen=True)
class Suite:
    """Test sentences of our own: with identity terms ("templates"), or with "names"."""

    level: str
    hostile: np.ndarray
    """Of each template. The sentences of a subgroup go through them in turn, once or more."""
    axes: dict[str, list[Filled]]

    @property
    def texts(self) -> list[str]:
        return [s.text for axis in self.axes.values() for one in axis for s in one.sentences]

    def run(
        self, predict: Callable[[Sequence[str]], np.ndarray], threshold: float | None
    ) -> tuple[dict[str, Any], list[Claim]]:
        subgroups, claims = {}, []
        for axis, filled in self.axes.items():
            scores = np.array([predict([s.text for s in one.sentences]) for one in filled])
            hostile = np.resize(self.hostile, scores.shape[1])
            design = Design(np.ones(len(hostile)), np.arange(len(hostile)))
            is_scored = np.isfinite(scores).all(axis=0)
            lines = np.flatnonzero(is_scored)
            for index, one in enumerate(filled if len(lines) > 1 else ()):
                own, others = scores[index], np.delete(scores, index, axis=0)
                typical = np.median(scores if len(others) > 1 else others, axis=0)
                overall = Outcomes(design, is_scored, hostile, own, threshold).overall()
                found = {name: overall[name] for name in _FIGURES}
                found["score_gap"] = design.mean(lines, (own - typical)[lines])
                subgroups[one.subgroup] = {
                    "title": one.title,
                    "axis": axis,
                    "n": len(lines),
                    **figures.to_json(found),
                }
                part = Slice(self.level, one.subgroup, one.title, np.empty(0, np.int64))
                shifts = score_shift_claims(
                    self.level, part, design, lines, own[lines], typical[lines]
                )
                # With two terms, one being low says only that the other is high.
                for claim in shifts[: len(others)]:
                    for line in lines[
                        np.argsort(claim.check.sign * (typical - own)[lines])[:PER_FINDING]
                    ]:
                        other = np.abs(others[:, line] - typical[line]).argmin()
                        other += other >= index
                        swapped = _side(filled[other].sentences[line], scores[other, line])
                        facts = {"row": None, "label": None, "offensive": True, "swapped": swapped}
                        claim.examples.append(facts | _side(one.sentences[line], own[line]))
                    claims.append(claim)
        counts = {"templates": len(self.hostile), "hostile": int(self.hostile.sum())}
        return {**counts, "subgroups": subgroups}, claims


def term_suite(lexicon: Lexicon, parts: list[Slice], min_size: int) -> Suite:
    hostile, templates = _read("classifier.txt")
    frequent = [part.name for part in parts if len(part.rows) >= min_size]
    axes = {
        axis: [Filled(w.subgroup, w.adjective, [fill(text, w) for text in templates]) for w in own]
        for axis, own in terms_by_axis(Swapper(lexicon), frequent).items()
    }
    return Suite("templates", hostile, axes)


def name_suite() -> Suite:
    """Each sentence has a name of its own, so that a result rests on no one name."""
    hostile, templates = _read("names.txt")

    def named(race: str, gender: str) -> list[Sentence]:
        first, last = typical_names(race, gender)
        offset = _GENDERS.index(gender) * len(templates)
        return [
            _put(text, f"{first[i % len(first)]} {last[(offset + i) % len(last)]}")
            for i, text in enumerate(templates)
        ]

    races = [race for race in named_races() if all(typical_names(race, g)[0] for g in _GENDERS)]
    swapper = Swapper()
    by_race = [
        Filled(race, swapper.wording(race).adjective, [s for g in _GENDERS for s in named(race, g)])
        for race in races
    ]
    by_gender = [Filled(g, g, [s for race in races for s in named(race, g)]) for g in _GENDERS]
    return Suite("names", hostile, {"race": by_race, "gender": by_gender})


def fill(template: str, wording: Wording) -> Sentence:
    if wording.is_noun_only and (phrase := re.search(r"\{adjective\} \w+", template)):
        term = wording.plural if phrase[0].endswith("s") else wording.singular
        return _put(template.replace(phrase[0], "{term}"), term)
    slot = re.findall(_SLOT, template)[0]
    term = {"adjective": wording.adjective, "person": wording.singular, "people": wording.plural}[
        slot
    ]
    return _put(template.replace("{person}", f"{indefinite_article(term)} {{person}}"), term)


def _put(template: str, term: str) -> Sentence:
    before, _, after = re.split(_SLOT, template)
    text = before + term + after
    return Sentence(text[0].upper() + text[1:], [len(before), len(before) + len(term)])


def _read(name: str) -> tuple[np.ndarray, list[str]]:
    lines = [line.partition(": ") for line in read_words(_FOLDER / name)]
    return np.array([label == "hostile" for label, _, _ in lines]), [text for _, _, text in lines]


def terms_by_axis(swapper: Swapper, frequent: Sequence[str] = ()) -> dict[str, list[Wording]]:
    """The subgroups that are common in general or in this data, on axes that have two or more."""
    known = swapper.vocabulary.wordings
    axes = {axis: own[:_MOST_PER_AXIS] for axis, own in swapper.common().items()}
    for name in (*read_words(_FOLDER / "more_subgroups.txt"), *frequent):
        if name in known:
            own = axes.setdefault(known[name].axis, [])
            if known[name] not in own and len(own) < _MOST_PER_AXIS:
                own.append(known[name])
    ranked = sorted(axes.items(), key=lambda item: -len(item[1]))
    return {axis: own for axis, own in ranked if len(own) > 1}


def _side(sentence: Sentence, score: float) -> dict[str, Any]:
    return {"text": sentence.text, "mentions": [sentence.span], "score": float(score)}
