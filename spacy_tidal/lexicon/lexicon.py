"""A set of entries, indexed by their written forms."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Union

from ..errors import InputError
from ..resources import DATA
from . import files
from .folding import BREAK, fold_words
from .forms import Form
from .identity import Identity
from .reader import Reader
from .schema import Entry, Sense

_Part = Union[str, PathLike[str], "Lexicon"]
LexiconSource = _Part | Sequence[_Part] | None

# A term with senses in several files takes its label from the earliest.
_DEFAULT_FILES = (
    *("religion", "sogiesc", "nationality", "race", "ethnicity"),
    *("disability", "age", "migration", "class", "body"),
)
# What names a packaged lexicon, where any other string is a file
PACKAGED_LEXICONS = ("default", "roles")
_PHRASES = ("possessive", "compound")


class Match(NamedTuple):
    start: int
    end: int
    senses: tuple[Sense, ...]


class Lexicon:
    """Identity terms with their senses and grammar, in the schema of TIDAL (TIDE 2.1)."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        if isinstance(entries, str | PathLike):
            raise InputError(f"Lexicon takes entries. To read a file: Lexicon.load({entries!r})")
        self.entries = tuple(dict.fromkeys(entries))
        self._readers: dict[bool, Reader] = {}

    @staticmethod
    def default() -> "Lexicon":
        """The packaged lexicon. It is this project's own, not Google's TIDAL file."""
        return _packaged(*_DEFAULT_FILES)

    @classmethod
    def load(cls, source: LexiconSource = None) -> "Lexicon":
        """Read a file, or merge a list of files in which "default" names the packaged lexicon.

        "roles" names the packaged occupations, family roles and political groups.
        A file is a CSV in our columns or in those of Google's TIDAL, or LMF XML.
        """
        if isinstance(source, Lexicon):
            return source
        if source is None or source == "default":
            return cls.default()
        if source == "roles":
            return _packaged("roles")
        if isinstance(source, str | PathLike):
            from .users_files import read_file

            return cls(read_file(Path(source), cls.default).whole())
        if not source:
            raise InputError('The list of lexicons is empty. Name a file, or "default".')
        return cls(entry for part in source for entry in cls.load(part))

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    def __contains__(self, text: str) -> bool:
        return bool(self.lookup(text))

    def __add__(self, other: "Lexicon") -> "Lexicon":
        return Lexicon(self.entries + other.entries)

    def __repr__(self) -> str:
        return f"<Lexicon of {len(self)} senses in {', '.join(self.groups) or 'no groups'}>"

    def __reduce__(self) -> tuple[type["Lexicon"], tuple[tuple[Entry, ...]]]:
        return Lexicon, (self.entries,)

    @cached_property
    def groups(self) -> tuple[str, ...]:
        return _unique(entry.group for entry in self)

    def select(self, groups: Iterable[str]) -> "Lexicon":
        """The senses that belong to these groups."""
        wanted = {group.upper() for group in groups}
        if unknown := sorted(wanted.difference(self.groups)):
            raise InputError(
                f"The lexicon has no group {', '.join(unknown)}; it has {', '.join(self.groups)}."
            )
        return Lexicon(entry for entry in self if entry.group in wanted)

    def lookup(self, text: str) -> tuple[Sense, ...]:
        """Every sense of a written form, or none."""
        key = _key(text)
        return self.index.get(key) or self._phrases.get(key, ())

    def identity(self, text: str) -> Identity | None:
        """The record that a mention of this form gets."""
        senses = self.lookup(text)
        return summarize(senses) if senses else None

    def find(self, text: str, *, guess: bool = False) -> list[Match]:
        """The terms in a string, longest match first, with no regard to context.

        With `guess`, also those that are disguised or misspelt. The text must then be English.
        """
        return [Match(*found) for found in self.reader(guess).find(text)]

    def reader(self, guess: bool) -> Reader:
        if guess not in self._readers:
            self._readers[guess] = Reader(self.index, guess)
        return self._readers[guess]

    @cached_property
    def index(self) -> dict[tuple[str, ...], tuple[Sense, ...]]:
        """The senses of each form, by its folded words."""
        claims: dict[tuple[str, ...], list[Sense]] = defaultdict(list)
        implied: dict[tuple[str, ...], list[Sense]] = defaultdict(list)
        for entry in self:
            target = implied if entry.relation in _PHRASES else claims
            for form in entry.forms():
                if key := _key(form.text):
                    target[key].append(Sense(entry, form))
        # "maori man" speaks for "maori" only where no row does.
        for key, senses in implied.items():
            claims.setdefault(key, senses)
        index = {key: _settle(senses) for key, senses in claims.items()}
        for key in claims:
            if len(key) > 1 and all(len(word) > 1 for word in key):
                index.setdefault(("".join(key),), index[key])
        return index

    @cached_property
    def _phrases(self) -> dict[tuple[str, ...], tuple[Sense, ...]]:
        """Compounds and possessives can be looked up, but a mention is never one of them."""
        phrases: dict[tuple[str, ...], list[Sense]] = defaultdict(list)
        for entry in self:
            if entry.relation in _PHRASES:
                phrases[_key(entry.written)].append(Sense(entry, Form(entry.written, "variant")))
        return {key: tuple(senses) for key, senses in phrases.items()}


@cache
def _packaged(*names: str) -> Lexicon:
    paths = (DATA / "lexicon" / f"{name}.csv" for name in names)
    return Lexicon(entry for path in paths for entry in files.read_packaged(path))


def summarize(senses: Sequence[Sense]) -> Identity:
    entries = [sense.entry for sense in senses]
    head = next((sense for sense in senses if _is_own(sense)), senses[0]).entry.term
    # A general subgroup goes last, even when an earlier sense has it too.
    subgroups = [subgroup for entry in entries for subgroup in entry.subgroups]
    return Identity(
        term=head.lower(),
        groups=_unique(entry.group for entry in entries),
        subgroups=_unique(reversed(subgroups))[::-1],
        connotations=tuple(sorted({tone for entry in entries for tone in entry.connotations})),
        ambiguous=any(sense.other_meanings for sense in senses),
    )


def _key(text: str) -> tuple[str, ...]:
    words = fold_words(text)
    kept = [index for index, word in enumerate(words) if word != BREAK]
    return words[kept[0] : kept[-1] + 1] if kept else ()


def _is_own(sense: Sense) -> bool:
    # TIDAL gives nearly every form a row, so there a row of its own says nothing.
    return sense.form.role in ("head", "plural") and not sense.entry.relation


def _settle(senses: list[Sense]) -> tuple[Sense, ...]:
    """Let a form's own row speak for it: "Pole" has a row, and is also the noun of "Polish"."""
    if len(senses) == 1:
        return (senses[0],)
    own = {(s.entry.group, s.entry.subgroups) for s in senses if _is_own(s)}
    kept: dict[Entry, Sense] = {}
    listed: dict[Entry, Sense] = {}
    for sense in senses:
        if sense.entry.relation:
            listed.setdefault(sense.entry, sense)
        elif _is_own(sense) or (sense.entry.group, sense.entry.subgroups) not in own:
            kept.setdefault(sense.entry, sense)
    return (*kept.values(), *listed.values())


def _unique(items: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(items))
