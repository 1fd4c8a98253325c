"""What is known of a mention, and the short text in which a span carries it."""

from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import quote, unquote

from ..errors import InputError
from .folding import slug

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Identity:
    """A mention's entry in the lexicon, over all senses. It describes a word, never a person."""

    term: str
    groups: tuple[str, ...]
    subgroups: tuple[str, ...]
    connotations: tuple[str, ...] = ("NEUTRAL",)
    ambiguous: bool = False
    reason: str | None = None


def encode(identity: Identity) -> str:
    """The record as a `kb_id`, such as "sunni;in=sunni,muslim".

    A span's label and `kb_id` survive every way of storing a Doc, so a record that is spelled
    out there can be read with no lexicon. Defaults are left out because displaCy shows the text.
    """
    fields = {
        "groups": identity.groups if len(identity.groups) > 1 else None,
        "in": None if identity.subgroups == (slug(identity.term),) else identity.subgroups,
        "tone": None if identity.connotations == ("NEUTRAL",) else identity.connotations,
        "reason": None if identity.reason is None else (identity.reason,),
    }
    parts = [_escape(identity.term) + "?" * identity.ambiguous]
    parts += [f"{k}={','.join(map(_escape, v))}" for k, v in fields.items() if v is not None]
    return ";".join(parts)


@lru_cache(maxsize=1 << 15)
def decode(group: str, kb_id: str) -> Identity:
    head, *parts = kb_id.split(";")
    fields = {
        name: tuple(unquote(value) for value in values.split(",") if value)
        for name, _, values in (part.partition("=") for part in parts)
    }
    if fields.get("v", (str(FORMAT),)) != (str(FORMAT),):
        raise InputError(f"The mention {kb_id!r} was stored by a later spacy_tidal. Upgrade it.")
    term = unquote(head.removesuffix("?"))
    return Identity(
        term=term,
        groups=fields.get("groups", (group,)),
        subgroups=fields.get("in", (slug(term),)),
        connotations=fields.get("tone", ("NEUTRAL",)),
        ambiguous=head.endswith("?"),
        reason=next(iter(fields.get("reason", ())), None),
    )


def _escape(text: str) -> str:
    # Besides our separators this hides <, > and &, which displaCy would pass on as HTML.
    return "".join(c if c.isalnum() else quote(c, safe=" +':()") for c in text)
