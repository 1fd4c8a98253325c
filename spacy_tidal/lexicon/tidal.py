"""Google's TIDAL (TIDE 2.1): its flat rows, and how its senses become entries."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from ..errors import InputError
from ..resources import DATA
from .folding import fold, slug
from .forms import pluralize, without_possessive
from .schema import Entry, Reference, Sense

_TRUE, _FALSE = {"true", "t", "yes", "y", "1"}, {"false", "f", "no", "n", "0"}
_UNKNOWN = {"", "none", "null", "nan", "na", "n/a"}
_FLAT_COLUMNS = {
    "term",
    "connotation",
    "identitygroup",
    "identitysubgroup",
    "isrootterm",
    "isptcterm",
    "hasnonidentitymeaning",
}


class TidalSense(NamedTuple):
    """A sense as TIDAL gives it, in either of its layouts."""

    written: str
    group: str
    subgroup: str
    connotations: tuple[str, ...]
    relation: str
    ambiguous: bool | None
    details: tuple[tuple[str, str], ...] = ()  # such as the raters' convergence scores


@cache
def labels() -> dict[str, Any]:
    return tomllib.loads((DATA / "lexicon" / "tidal.toml").read_text("utf-8"))


def our_group(name: str) -> str:
    key = _squeezed(name)
    known = (ours for ours, theirs in labels()["groups"].items() if _squeezed(theirs) == key)
    return next(known, re.sub(r"\W+", "_", name.strip()).upper())


def parse_boolean(name: str, cell: str) -> bool | None:
    word = cell.strip().lower().removesuffix(".0")
    if word not in _TRUE | _FALSE | _UNKNOWN:
        raise InputError(f"{name} cannot be {cell!r}; use True or False")
    return None if word in _UNKNOWN else word in _TRUE


def is_flat(header: Sequence[str]) -> bool:
    return {"term", "identitygroup"} <= set(map(_squeezed, header))


def sense_from_row(row: Mapping[str, str]) -> TidalSense:
    cells = {name.replace("_", ""): cell for name, cell in row.items()}
    is_root, is_compound, ambiguous = (
        parse_boolean(name, cells.get(name.lower(), ""))
        for name in ("IsRootTerm", "IsPTCTerm", "HasNonIdentityMeaning")
    )
    return TidalSense(
        written=cells["term"],
        group=cells["identitygroup"],
        subgroup=cells.get("identitysubgroup", ""),
        connotations=tuple(re.findall(r"\w+", cells.get("connotation", ""))),
        relation="compound" if is_compound else "variant" if is_root is False else "head",
        ambiguous=ambiguous,
        details=tuple(
            (k, v) for k, v in row.items() if v and k.replace("_", "") not in _FLAT_COLUMNS
        ),
    )


class Translator:
    """Makes an entry of each sense. `reference` supplies our slugs, axes and grammar."""

    def __init__(self, senses: Sequence[TidalSense], reference: Reference) -> None:
        self._reference = reference
        self._heads = {fold(s.written): s.written.strip() for s in senses if s.relation == "head"}
        self._by_plural = {key: head for head in self._heads.values() for key in _plurals(head)}
        self._terms = {fold(sense.written) for sense in senses if sense.relation != "compound"}
        self._gender = {word: sex for sex, words in labels()["gendered"].items() for word in words}

    def __call__(self, sense: TidalSense) -> Entry:
        written, group = " ".join(sense.written.split()), our_group(sense.group)
        relation, base = self._relation(written, sense.relation)
        path = [part.strip() for part in re.split(r"[>_]", sense.subgroup) if part.strip()]
        head = base if relation == "head" else self._head_of(base, group, path)
        known = self._known(head, group)
        axis, subgroups = self._place(head, group, path, known)
        ours = self._reference.lookup(base)
        ambiguous = sense.ambiguous
        if ambiguous is None:  # as on every compound
            ambiguous = any(other.other_meanings for other in ours)
        uses = (other.entry.identity_use for other in ours if other.other_meanings)
        details = (("subgroup", sense.subgroup.strip()), *sense.details)
        return Entry(
            term=head,
            group=group,
            axis=axis,
            subgroups=subgroups,
            connotations=tuple(sorted({t.upper() for t in sense.connotations})) or ("NEUTRAL",),
            other_meanings=("word",) if ambiguous else (),
            identity_use=next(uses, "") if ambiguous else "",
            source="tidal",
            note="; ".join(f"{name}={value}" for name, value in details if value),
            relation=relation,
            written="" if relation == "head" else written,
            **_grammar(known),
        )

    def _relation(self, written: str, stated: str) -> tuple[str, str]:
        """What kind of entry this is, and the single identity term in it."""
        base = without_possessive(written)
        modifier, _, last = base.rpartition(" ")
        if modifier and (stated == "compound" or self._is_two_terms(modifier, last)):
            return "compound", modifier
        if base != written and not (stated == "head" and base == written[:-1]):  # K'iche'
            return "possessive", base
        return ("head" if stated == "head" else "variant"), written

    def _is_two_terms(self, first: str, last: str) -> bool:
        """Whether TIDAL lists as one term what is two mentions, such as "trans woman"."""
        return (
            (fold(first) in self._terms or bool(self._reference.lookup(first)))
            and (fold(last) in self._terms or fold(last) in labels()["person_nouns"])
            and not self._reference.lookup(f"{first} {last}")
        )

    def _head_of(self, base: str, group: str, path: list[str]) -> str:
        """The flat file has no link from a form to its head, and the XML's is undocumented."""
        key = fold(base)
        if head := self._heads.get(key) or self._by_plural.get(key):
            return head
        if known := self._known(base, group):
            return known.entry.term.lower()
        singulars = (*path[-1:], *self._gender)
        return next((word.lower() for word in singulars if key in _plurals(word)), base)

    def _known(self, text: str, group: str) -> Sense | None:
        return next((s for s in self._reference.lookup(text) if s.entry.group == group), None)

    def _place(
        self, head: str, group: str, path: list[str], known: Sense | None
    ) -> tuple[str, tuple[str, ...]]:
        """The axis and subgroups. TIDAL's label stands; ours only spell it out or refine it."""
        axes = labels()["axes"]
        axis = axes.get(group.lower(), "")
        if path and _squeezed(path[0]) in axes:
            axis, path = axes[_squeezed(path[0])], path[1:]
        if not path:
            if known:
                return known.entry.axis, known.entry.subgroups
            if group == "SOGIESC" and fold(head) in self._gender:
                return "gender", (self._gender[fold(head)],)
            return axis, ()
        name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", " ".join(path))
        named = self._known(name, group) or self._known(path[-1], group)
        subgroups = named.entry.subgroups if named else (slug(name),)
        if known and subgroups[0] in known.entry.subgroups:
            return known.entry.axis, known.entry.subgroups
        return (named.entry.axis if named else axis), tuple(filter(None, subgroups))


def _grammar(known: Sense | None) -> dict[str, Any]:
    """An unknown head counts as an adjective, so that no plural is made up: TIDAL lists its own."""
    if known is None:
        return {"pos": ("adj",)}
    entry, form = known
    if form.role == "head":
        plural = "" if entry.noun else entry.plural
        return {"pos": entry.pos, "number": entry.number, "plural": plural}
    if form.is_plural:
        return {"pos": ("noun",), "number": "plural"}
    return {"pos": (form.role if form.role in ("noun", "abstract") else "adj",)}


def _plurals(word: str) -> Iterator[str]:
    key = fold(word)
    yield from (f"{key}s", pluralize(key))


def _squeezed(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()
