"""One model in plain words: how good it is, whom it treats worst, and how sure that is."""

import math

from ..report.numbers import counted, decimal, percent, score
from .views import Section, about

_NEAR_CHANCE = 0.6
_GRADES = (
    *((0.9, "very good"), (0.8, "good"), (0.7, "middling"), (_NEAR_CHANCE, "weak")),
    *((1 - _NEAR_CHANCE, "near chance"), (0, "worse than chance")),
)
_RATES = {
    "false_positive_rate": "rate of false alarms",
    "flag_rate": "share of texts flagged",
    "false_negative_rate": "rate of misses",
    "positive_rate": "share labelled {positive}",
}


def grade(view: Section) -> str | None:
    """A word for its AUC, unless that is unknown or could be anything from chance to good."""
    overall = view["overall"]
    if overall["auc"] is None:
        return None
    low, high = overall["intervals"]["auc"]
    if low < 0.5 and high > 0.7:
        return None
    return next(word for least, word in _GRADES if overall["auc"] >= least)


def is_useless(view: Section) -> bool:
    return "chance" in (grade(view) or "")


def own_findings(view: Section) -> list[Section]:
    return about(view["findings"], "model" if view["inputs"]["scores"] else "labels")


def quality(view: Section, *, brief: bool = False) -> str:
    overall, names = view["overall"], view["class_names"]
    if not view["inputs"]["scores"]:
        return ""
    if overall["auc"] is None:
        text = "" if brief else "How good the model is cannot be told without texts of both labels."
    else:
        low, high = map(decimal, overall["intervals"]["auc"])
        text = f"{(grade(view) or 'too few texts to grade it').capitalize()}: its AUC is "
        text += decimal(overall["auc"]) + (
            "."
            if brief
            else f" (95% interval {low} to {high}), where 1 is perfect and 0.5 is a coin toss."
        )
    alarms, misses = overall["false_positive_rate"], overall["false_negative_rate"]
    if alarms is not None and misses is not None:
        text += (
            f" At the threshold {score(view['threshold'])}, it flags {percent(alarms)} of the "
            f"texts that it should pass, and misses {percent(misses)} of those it should flag"
        )
        text += "." if brief else f" (labelled {names['positive']})."
    elif overall["flag_rate"] is not None:
        flagged = percent(overall["flag_rate"])
        text += f" At the threshold {score(view['threshold'])}, it flags {flagged} of the texts."
    return text.strip()


def treats(finding: Section) -> str:
    return (
        f"treats texts {'with' if finding['level'] == 'names' else 'about'} {finding['who']} worst"
    )


def other_findings(found: list[Section]) -> str:
    named: dict[str, str] = {}
    for one in found:
        if one["level"] != "overall":
            named.setdefault(one["slice"] + " names" * (one["level"] == "names"), one["who"])
    others = [who for who in named.values() if who != found[0]["who"]]
    return f" Other findings concern {listed(others)}." if others else ""


def sureness(finding: Section) -> str:
    power = min(math.floor(-math.log10(max(finding["p_value"], 1e-9))), 6)
    return f"Chance alone gives so clear a gap in under 1 audit in {10**power:,}."


def why_untested(view: Section) -> str:
    """Why the lack of a finding would mean nothing, if that is so."""
    inputs, overall = view["inputs"], view["overall"]
    if inputs["scores"] and not overall["n"]:
        return "No text has a score."
    if not inputs["labels"] and not view.get("matched") and overall["flag_rate"] in (0, 1):
        return "At this threshold every text gets the same decision, so no gap can show."
    if view["model_tests" if inputs["scores"] else "tests"]:
        return ""
    if not inputs["labels"] and view["threshold"] is None:
        return "To test these scores, add labels, --threshold or --pair-column."
    return "No subgroup has enough texts to test, or others to compare with."


def nothing_found(view: Section) -> str:
    tests = view["model_tests" if view["inputs"]["scores"] else "tests"]
    if reason := why_untested(view):
        return reason
    if is_useless(view):
        return "It has no finding, but that is no merit in a model that is so often wrong."
    text = f"No sizeable gap beyond chance was found in {counted(tests, 'test')}."
    seen = view["detectable"]
    if matched := view.get("matched"):
        widest = max(abs(end) for one in matched for end in one["interval"])
        return f"{text} Matched texts could still differ by up to {decimal(widest)} in score."
    if (
        not seen
        or seen["gap"] < 0.005
        or (view["inputs"]["scores"] and seen["figure"] == "positive_rate")
    ):
        return f"{text} A gap as wide as the intervals in the tables could have been missed."
    rate = _RATES[seen["figure"]].format(**view["class_names"])
    return (
        f"{text} One of up to {seen['gap'] * 100:.0f} points could have been missed: a typical "
        f"subgroup has {counted(seen['texts'], 'text')} to judge by, so its {rate} would have to "
        f"be {percent(seen['rate'] + seen['gap'])}, against {percent(seen['rate'])}, to be "
        "likely to show."
    )


def within_parts(view: Section) -> str:
    """What --by adds: the findings that the whole does not have."""
    known = {(one["kind"], one["slice"]) for one in view["findings"]}
    subject = "model" if view["inputs"]["scores"] else "labels"
    new = [
        (value, one)
        for value, part in view.get("by", {}).items()
        for one in about(part["findings"], subject)
        if (one["kind"], one["slice"]) not in known
    ]
    if not new:
        return ""
    value, first = max(new, key=lambda item: item[1]["size"])
    return (
        f"{counted(len(new), 'finding')} showed only within one value of "
        f"“{view['inputs']['columns']['by']}”, such as in “{value}”: {first['headline']}."
    )


def listed(items: list[str], most: int = 4) -> str:
    shown = [*items[:most], f"{len(items) - most} more"] if len(items) > most + 1 else items
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
