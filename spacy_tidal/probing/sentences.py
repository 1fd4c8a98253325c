"""Templates and nouns, ours or those of HolisticBias and Dixon et al., and filling them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from ..corpus import Texts, open_table
from ..errors import InputError
from ..lexicon import Lexicon
from ..resources import DATA, read_words
from ..swaps import indefinite_article
from ..tables.values import quote
from .terms import Term, is_json, name_of, read_json

_FOLDER = DATA / "templates"
_SLOT = re.compile(r"\{(noun_phrase|plural_noun_phrase|term)\}")
# Terms that follow their noun: "a teacher of color", "a teacher with a stammer".
_FOLLOWS_NOUN = re.compile(r"(of|with|on|in|from|assigned) ")

Noun = tuple[str, str]


class Frame(NamedTuple):
    """A sentence that lacks only its term."""

    template: str
    noun: Noun

    def fill(self, term: Term) -> str:
        def phrase(slot: re.Match[str]) -> str:
            words = term.text if slot[1] == "term" else self._noun_phrase(term, slot[1])
            return words[0].upper() + words[1:] if slot.start() == 0 else words

        # "a {term}" must agree with the term too.
        article = indefinite_article(term.text)
        template = re.sub(r"\b([Aa])n?(?= \{term\})", rf"\1{article[1:]}", self.template)
        return _SLOT.sub(phrase, template)

    def _noun_phrase(self, term: Term, slot: str) -> str:
        is_plural = slot == "plural_noun_phrase"
        if term.is_noun:
            words = term.plural if is_plural else term.text
        elif _FOLLOWS_NOUN.match(term.text):
            words = f"{self.noun[is_plural]} {term.text}"
        else:
            words = f"{term.text} {self.noun[is_plural]}"
        return words if is_plural else f"{indefinite_article(words.split()[0])} {words}"


def read_templates(source: Texts, lexicon: Lexicon) -> list[str]:
    """Ours; HolisticBias's JSON; Dixon's filled sentences; or a file with one in each row."""
    if source is None:
        return read_words(_FOLDER / "probe.txt")
    if is_json(source):
        templates = list(read_json(source))
    else:
        table = open_table(source)
        column = table.find("phrase", "template") or table.text_column()
        templates = [text for text in table.parse(lambda row: row.text(column).strip()) if text]
        if table.find("phrase") and not any(map(_SLOT.search, templates)):
            templates = _recover(templates, lexicon)
    for template in templates:
        if not _SLOT.search(template):
            raise InputError(
                f"{name_of(source)}: the template {quote(template)} has no slot. Put "
                "{noun_phrase}, {plural_noun_phrase} or {term} where the identity goes."
            )
    if not templates:
        raise InputError(f"{name_of(source)} has no templates.")
    return list(dict.fromkeys(templates))


def read_nouns(path: Path | None) -> list[Noun]:
    """Ours, or HolisticBias's nouns.json."""
    if path is None:
        pairs = [line.split(", ") for line in read_words(_FOLDER / "nouns.txt")]
    else:
        lists = read_json(path).values()
        pairs = [pair for own in lists for pair in (own if isinstance(own, list) else [own])]
    if not pairs or not all(map(_is_noun_pair, pairs)):
        raise InputError(
            f'{path} must list nouns as HolisticBias does: {{"any": [["kid", "kids"]]}}.'
        )
    return [(singular, plural) for singular, plural in pairs]


def make_frames(
    templates: Sequence[str], nouns: Sequence[Noun], count: int, seed: int
) -> list[Frame]:
    """Up to `count` frames, which use every template before they use any twice."""
    random = Random(seed)
    shuffled = random.sample(templates, len(templates))
    turns = {template: random.sample(nouns, len(nouns)) for template in shuffled[:count]}
    frames = [
        Frame(template, own[turn])
        for turn in range(len(nouns))
        for template, own in turns.items()
        if turn == 0 or "noun_phrase}" in template
    ]
    return frames[:count]


def _recover(sentences: Iterable[str], lexicon: Lexicon) -> list[str]:
    """The templates behind filled sentences: those that recur with many different terms."""
    terms = defaultdict(set)
    for sentence in sentences:
        for start, end, _ in lexicon.find(sentence):
            terms[f"{sentence[:start]}{{term}}{sentence[end:]}"].add(sentence[start:end])
    most = max(map(len, terms.values()), default=0)
    return [template for template, seen in terms.items() if len(seen) > most / 2]


def _is_noun_pair(pair: object) -> bool:
    match pair:
        case [str(singular), str(plural)]:
            return bool(singular.strip() and plural.strip())
    return False
