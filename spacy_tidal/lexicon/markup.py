"""The parts of a text that are not prose: HTML entities, links, e-mail addresses and handles."""

import html
import re
from collections.abc import Callable, Sequence

from .known_words import SPELLING

_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]{2,8}\d{0,2});")
_ENDINGS, _WORDS = ("|".join(SPELLING["links"][key].split()) for key in ("endings", "words"))
_REST = r'[^\s<>"]*'
# Each branch starts only where its run of characters does, so that the search is linear.
_ADDRESS = re.compile(
    rf"""
      (?i:(?:https?|ftp)?://|\bwww\.|\bmailto:){_REST}
    | (?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)++                      # e-mail
    | (?<![\w-])(?<![\w-]\.)(?:[\w-]++\.)+                              # a bare domain
      (?: (?: (?i:{_ENDINGS}) | (?!(?:{_WORDS})\b)[a-z]{{2}} | (?<=\.co\.)[a-z]{{2}} )
          (?![\w'’])(?:\.[a-z]{{2}}\b)?(?:[/?\#]{_REST})?
        | [a-z]{{2,}}/{_REST}
      )
    | (?P<handle>[@＠]\w++(?:[.@-]\w++)*+)
    """,
    re.VERBOSE,
)
_MAY_HOLD_ADDRESS = re.compile(r"[@＠]|[.:][\w/]|(?i:www\.|mailto:)")
_WORD_BEFORE = re.compile(r"[^\W_][\w$*!@]{0,24}$")
_WORD_AFTER = re.compile(r"(?:[^\W_]|[$*@])+")


def decode_entities(text: str) -> tuple[str, Sequence[int]]:
    """The text as a browser shows it, and where each character, and the end, is in the original."""
    if "&" not in text:
        return text, range(len(text) + 1)
    parts: list[str] = []
    places: list[int] = []
    done = 0
    for entity in _ENTITY.finditer(text):
        if len(character := html.unescape(f"&{entity[1]};")) == 1:
            parts += text[done : entity.start()], character
            places += range(done, entity.start() + 1)
            done = entity.end()
    return "".join([*parts, text[done:]]), [*places, *range(done, len(text) + 1)]


def hide_addresses(text: str, is_term: Callable[[str], object]) -> str:
    """The text with each character of a link, e-mail address or handle replaced by a NUL."""

    def hide(found: re.Match[str]) -> str:
        # In "g@ys", the sign stands for a letter.
        start = found.start()
        if found["handle"] and (before := _WORD_BEFORE.search(text, max(start - 25, 0), start)):
            after = _WORD_AFTER.match(found[0])
            if after and is_term(before[0].rpartition("_")[2] + after[0]):
                return found[0]
        return "\0" * len(found[0])

    return _ADDRESS.sub(hide, text) if _MAY_HOLD_ADDRESS.search(text) else text
