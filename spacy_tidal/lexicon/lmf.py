"""Lexicons as LMF XML (TIDE A.1): Google's TIDAL file, and our own rows in the same layout."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product
from typing import IO
from xml.etree.ElementTree import Element, ParseError, SubElement, indent, tostring

from ..errors import InputError
from .files import FORMAT, entry_from_row, entry_to_row
from .schema import Entry
from .tidal import TidalSense, labels, our_group, parse_boolean

# Marks an entry that we wrote, whose subgroups are slugs already and whose features are our fields.
_OURS = "spacyTidalFormat"
_RELATIONS = {
    "variant": "VariantOf",
    "possessive": "VariantOf",
    "compound": "PersonNounCombinationOf",
}
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def stream_entries(stream: IO[bytes], name: str) -> Iterator[Element]:
    """Each LexicalEntry, under any root and without namespaces. One is in memory at a time."""
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import iterparse

    parents: list[Element] = []
    inside = 0
    try:
        for event, element in iterparse(stream, ("start", "end")):
            if event == "start":
                element.tag = element.tag.rpartition("}")[2]
                inside += element.tag == "LexicalEntry"
                parents.append(element)
                continue
            parents.pop()
            if element.tag == "LexicalEntry":
                inside -= 1
                yield element
            if parents and not inside:
                parents[-1].remove(element)
    except DefusedXmlException:
        raise InputError(
            f"{name} declares an XML entity, which could use up memory or read other files. "
            "Remove the <!ENTITY> declarations, and write their text in place."
        ) from None
    except (ParseError, LookupError, ValueError) as error:
        raise InputError(
            f"{name} is not well-formed XML, or is cut short ({error}). "
            "If it is whole, save it as UTF-8."
        ) from None


def read_entry(element: Element) -> list[Entry | TidalSense]:
    """Every sense of a LexicalEntry: entries if we wrote it, else senses to be translated."""
    heads, others = _written(element, "Lemma"), _written(element, "WordForm")
    if not heads + others:
        raise InputError("it has no Lemma or WordForm with a writtenForm")
    kinds = [_attribute(related, "relType").lower() for related in element.iter("RelatedForm")]
    is_compound = any("combination" in kind for kind in kinds)
    senses = [
        TidalSense(
            written,
            relation="compound" if is_compound else "head" if written in heads else "variant",
            **context,
        )
        for written in dict.fromkeys(heads + others)
        for context in _contexts(element)
    ]
    if _OURS not in element.attrib:
        return list(senses)
    if element.get(_OURS) != str(FORMAT):
        raise InputError(f"this spacy_tidal reads format {FORMAT}, not {element.get(_OURS)}")
    return [_own_entry(element, sense) for sense in senses]


def _own_entry(element: Element, sense: TidalSense) -> Entry:
    row = {feat.get("att", ""): feat.get("val", "") for feat in element.findall("feat")}
    row |= {
        "written" if "term" in row else "term": sense.written,
        "group": our_group(sense.group),
        "subgroups": "|".join(reversed(sense.subgroup.split(">"))),
        "connotations": "|".join(sense.connotations),
        "other_meanings": row.get("other_meanings", "word") if sense.ambiguous else "",
    }
    if unknown := row.keys() - Entry.__dataclass_fields__.keys():
        raise InputError(f"a lexicon has no field {min(unknown)!r}")
    return entry_from_row(row)


def _contexts(entry: Element) -> Iterator[dict]:
    """Each group and subgroup of each sense. The tag of the element around them is not known."""
    for sense in entry.iter("Sense"):
        for context in [sense, *sense]:
            groups = context.findall("Group")
            scopes = (context, sense, entry)
            if not groups:
                continue
            subgroups: list[Element | None] = [*_nearest("Subgroup", scopes[:2])] or [None]
            pair = zip if len(groups) == len(subgroups) else product
            for group, subgroup in pair(groups, subgroups):
                flags = [
                    parse_boolean("HasNonIdentityMeaning", _value(flag))
                    for flag in _nearest("HasNonIdentityMeaning", scopes)
                ]
                yield {
                    "group": _value(group),
                    "subgroup": _value(subgroup),
                    "connotations": tuple(
                        filter(None, map(_value, _nearest("Connotation", scopes)))
                    ),
                    "ambiguous": None if set(flags) <= {None} else any(flags),
                    "details": (*_provenance(group), *_provenance(subgroup)),
                }


def _nearest(tag: str, scopes: tuple[Element, ...]) -> list[Element]:
    """A context's own elements, or else those beside it that no other group claims."""
    wider = (_unclaimed(tag, scope) for scope in scopes[1:])
    return list(scopes[0].iter(tag)) or next(filter(None, wider), [])


@lru_cache(maxsize=8)  # every context of an entry asks the same
def _unclaimed(tag: str, scope: Element) -> list[Element]:
    holders = (holder for holder in scope.iter() if holder.find("Group") is None)
    return [element for holder in holders for element in holder.findall(tag)]


def _provenance(element: Element | None) -> Iterator[tuple[str, str]]:
    if element is not None:
        for source in element.findall("Provenance"):
            yield from ((f"{element.tag}_{k}".lower(), v) for k, v in source.attrib.items())


def _written(entry: Element, tag: str) -> list[str]:
    elements = (element for form in entry.findall(tag) for element in form.iter())
    return [text for element in elements if (text := _attribute(element, "writtenForm"))]


def _value(element: Element | None) -> str:
    return "" if element is None else (_attribute(element, "value") or element.text or "").strip()


def _attribute(element: Element, name: str) -> str:
    """LMF allows both <X name="v"/> and <X><feat att="name" val="v"/></X>."""
    feats = (feat.get("val", "") for feat in element.findall("feat") if feat.get("att") == name)
    return element.get(name) or next(feats, "")


def write_entries(entries: Iterable[Entry], file: IO[bytes]) -> None:
    file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<LexicalResource>\n  <Lexicon>\n')
    for entry in entries:
        element = _element(entry)
        indent(element, level=2)
        text = tostring(element, encoding="unicode")
        if bad := _NOT_IN_XML.search(text):
            raise InputError(
                f"The row for {entry.term!r} holds the character {bad[0]!a}, which XML cannot. "
                "Remove it."
            )
        file.write(f"    {text}\n".encode())
    file.write(b"  </Lexicon>\n</LexicalResource>\n")


def _element(entry: Entry) -> Element:
    row = entry_to_row(entry)
    element = Element("LexicalEntry", {_OURS: str(FORMAT)})
    form = SubElement(element, "WordForm" if entry.written else "Lemma")
    SubElement(form, "FormRepresentation", writtenForm=row.pop("written") or row.pop("term"))
    context = SubElement(SubElement(element, "Sense"), "Context")
    SubElement(context, "Group", value=labels()["groups"].get(entry.group, entry.group))
    SubElement(context, "Subgroup", value=" > ".join(reversed(entry.subgroups)))
    for connotation in entry.connotations:
        SubElement(context, "Connotation", value=connotation)
    SubElement(context, "HasNonIdentityMeaning", value=str(bool(entry.other_meanings)).lower())
    if entry.written:
        SubElement(element, "RelatedForm", relType=_RELATIONS[entry.relation])
    for name, cell in row.items():
        if cell and name not in ("group", "subgroups", "connotations"):
            SubElement(element, "feat", att=name, val=cell)
    return element
