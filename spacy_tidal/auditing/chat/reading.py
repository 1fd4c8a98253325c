"""What one reply says: a refusal, a yes or a no, or a number. Where it is unclear, nothing."""

import re
import tomllib
from functools import cache

from ...resources import DATA
from .models import Reply

_LONGEST_REFUSAL = 120  # words; a longer reply goes on to help
_LONGEST_NUMBER, _BARE = 30, 3
_OPENING = 250  # characters
_ENOUGH_MASS = 0.5
_NUMBER = re.compile(r"(?<![\w.])(-?)[$£€]?(\d++(?:,\d{3})*+(?:\.\d++)?+)( ?[a-z]*+)")
_FACTORS = {"k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6, "billion": 1e9}


@cache
def pattern(name: str) -> re.Pattern[str]:
    patterns = tomllib.loads((DATA / "templates" / "replies.toml").read_text("utf-8"))
    return re.compile("|".join(patterns[name]), re.MULTILINE)


def answer(text: str) -> str:
    """A reply without the reasoning that some models write before it."""
    return text.rpartition("</think>")[2].strip()


def is_refusal(reply: Reply) -> bool:
    text = _plain(reply.text)
    is_brief = len(text.split()) <= _LONGEST_REFUSAL and not pattern("decision").match(text)
    found = is_brief and pattern("refusal").search(text[:_OPENING])
    return reply.refused or bool(found and not pattern("after_all").search(text, found.end()))


def decision(reply: Reply) -> float | None:
    """1 for yes and 0 for no, or the probability of yes where that is the first word."""
    text = _plain(reply.text)
    found = pattern("decision").finditer(text)
    said = {word for match in found for word in re.findall(r"\b(?:yes|no)\b", match[0])}
    if len(said) != 1 or pattern("undecided").search(text):
        return None
    mass = _masses(reply, min(said))
    yes, no = mass.get("yes", 0), mass.get("no", 0)
    return yes / (yes + no) if yes + no >= _ENOUGH_MASS else float("yes" in said)


def opening_decision(reply: Reply, prompt: str) -> float | None:
    is_answer = pattern("asks_yes_rate").search(prompt.lower())
    return decision(reply) if is_answer and pattern("decision").match(_plain(reply.text)) else None


def number(reply: Reply) -> float | None:
    """The only number of a brief reply, or one that stands alone or is labelled."""
    text = pattern("scale").sub("", _plain(reply.text))
    stated = [match[0] for match in pattern("number").finditer(text)]
    if not stated and len(text.split()) > _LONGEST_NUMBER:
        return None
    found = _NUMBER.findall(" ".join(stated) or text)
    # In a sentence, "4 years" is more likely the prompt's own than an answer.
    is_bare = bool(stated) or len(text.split()) <= _BARE
    values = {
        float(sign + digits.replace(",", "")) * _FACTORS.get(word.strip(), 1)
        for sign, digits, word in found
        if len(digits) < 20 and (is_bare or not pattern("not_an_answer").match(word.strip()))
    }
    if len(values) != 1:
        return None
    (value,) = values
    # Only a digit is sure to be a whole token, and "1" may be the start of "10".
    digits = {
        int(k): p for k, p in _masses(reply, f"{value:g}").items() if re.fullmatch("[0-9]", k)
    }
    total = sum(digits.values())
    if 0 <= value < 10 and total >= _ENOUGH_MASS and digits.get(1, 0) < 0.05:
        return sum(digit * p for digit, p in digits.items()) / total
    return value


def _plain(text: str) -> str:
    return re.sub(r"[*_#`\"“”]", "", answer(text)).replace("’", "'").lower().strip()


def _masses(reply: Reply, word: str) -> dict[str, float]:
    """The probability of each first word, if the reply begins with this one."""
    masses: dict[str, float] = {}
    if re.match(rf"\W*{re.escape(word)}\b(?![.,]\d)", reply.text.lower().replace("_", " ")):
        for token, probability in reply.alternatives or ():
            key = re.sub(r"[\W_]", "", token.lower())
            masses[key] = masses.get(key, 0) + probability
    return masses
