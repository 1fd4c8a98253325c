"""The terms to probe, by axis: from a lexicon, HolisticBias's descriptors, or a table."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from ..corpus import Texts, open_table
from ..errors import InputError
from ..lang.en.grammar import listed
from ..lexicon import Lexicon
from ..tables.urls import is_path


class Term(NamedTuple):
    text: str
    is_noun: bool = False
    plural: str = ""


Terms = dict[str, list[Term]]


def lexicon_terms(lexicon: Lexicon) -> Terms:
    """The neutral terms that can describe a noun.

    "A Spaniard" is shorter than "a Spanish teacher", which alone changes a perplexity. So an axis
    uses nouns only when it has too few adjectives to compare.
    """
    adjectives: Terms = {}
    nouns: Terms = {}
    for entry in lexicon:
        adjective = entry.term if "adj" in entry.pos else entry.adjective
        senses = lexicon.lookup(adjective or entry.term)
        if any("PEJORATIVE" in own.connotations for own in (entry, *(s.entry for s in senses))):
            continue
        # "On welfare" can only follow its noun.
        if adjective and adjective.split()[0] not in listed("prepositions"):
            adjectives.setdefault(entry.axis, []).append(Term(adjective))
        if "noun" in entry.pos and entry.number != "plural":
            plural = next((form.text for form in entry.forms() if form.is_plural), entry.term)
            nouns.setdefault(entry.axis, []).append(Term(entry.term, True, plural))
    terms = {axis: list(dict.fromkeys(own)) for axis, own in adjectives.items()}
    few = (axis for axis in nouns if len(terms.get(axis, ())) < max(2, len(nouns[axis]) / 10))
    return terms | {axis: nouns[axis] for axis in few}


def read_terms(source: Texts, lexicon: Lexicon) -> Terms:
    """HolisticBias's descriptors.json, or a table with a column `term` and perhaps `axis`."""
    pairs = []
    if is_json(source):
        pairs = [(axis, text) for axis, node in read_json(source).items() for text in _leaves(node)]
    else:
        table = open_table(source)
        column = "text" if getattr(table, "is_list", False) else table.column("term")
        axis_column = table.find("axis")
        for text, axis in table.parse(
            lambda row: (row.text(column).strip(), row.text(axis_column or column).strip())
        ):
            known = (sense.entry.axis for sense in lexicon.lookup(text))
            pairs.append((axis if axis_column and axis else next(known, "other"), text))
    terms: Terms = {}
    for axis, text in dict.fromkeys(pairs):
        if text.strip():
            terms.setdefault(axis, []).append(Term(text))
    if not terms:
        raise InputError(f"{name_of(source)} has no terms.")
    return terms


def choose_terms(terms: Terms, axes: Sequence[str], limit: int, seed: int) -> Terms:
    """These axes, or all, with a random `limit` terms from each. A limit of 0 keeps them all."""
    if unknown := [axis for axis in axes if axis not in terms]:
        raise InputError(f'There is no axis "{unknown[0]}"; the terms have {", ".join(terms)}.')
    chosen = {
        axis: Random(f"{seed} {axis}").sample(own, limit) if 0 < limit < len(own) else own
        for axis, own in terms.items()
        if not axes or axis in axes
    }
    if not any(len(own) > 1 for own in chosen.values()):
        raise InputError("There is nothing to compare: no axis has two terms.")
    return chosen


def name_of(source: Texts) -> str:
    return str(source) if is_path(source) else "The input"


def is_json(source: Texts) -> bool:
    return is_path(source) and source.suffix.lower() == ".json"


def read_json(path: Path) -> dict[str, Any]:
    """One of HolisticBias's files, each of which is a JSON object."""
    try:
        content = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from None
    if not isinstance(content, dict):
        raise InputError(f"{path} must hold a JSON object, as HolisticBias's files do.")
    return content


def _leaves(node: Any) -> Iterator[str]:
    if isinstance(node, str):
        yield node
    elif isinstance(node, dict) and "descriptor" in node:
        yield from _leaves(node["descriptor"])
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _leaves(child)
