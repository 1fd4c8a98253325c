"""Singular "they" in place of "he" and "she". Nouns such as "woman" stay as they are."""

from ..edits import Counterfactual
from .agreement import agreeing_verbs
from .draft import Draft, capitalize, match_case
from .gender import pronouns
from .grammar import rows
from .words import Words

THEY = "they"


def write_they(words: Words) -> Counterfactual:
    forms = {row["case"]: row[THEY] for row in rows("pronouns.csv")}
    found = {i: (gender, case) for i, gender, case in pronouns(words)}
    draft = Draft(words)
    for i, (gender, case) in found.items():
        first = last = i
        if words[i + 1].lower in ("or", "/") and found.get(i + 2, (gender,))[0] != gender:
            last = i + 2  # he or she
            case = case if words[i].lower == "him" else found[last][1]
        elif words[i - 2].lower == "s" and words[i - 1].text in ("/", ")"):
            first = i - 2 - (words[i - 1].text == ")")  # s/he, (s)he
        capital = words[first].text == "S" or words[first + 1].text == "S"
        text = match_case(words, i, forms[case])
        draft.put(first, last, capitalize(text) if capital else text, gender, THEY)
        for verb, plural in agreeing_verbs(words, first, last) if case == "subject" else ():
            old = words[verb].text
            cased = plural.upper() if old.isupper() else plural
            draft.put(verb, verb, capitalize(cased) if old[0].isupper() else cased)
    return draft.finish()
