"""The report's first words: how good each model is, whom it treats worst, and how sure that is."""

import math
from typing import NamedTuple

from ..report.numbers import counted, decimal, percent, score, signed
from .views import Section, Views, about
from .wording import gist

CAVEAT = "An audit is not proof of fairness: it can show only the biases that it looks for."

_NEAR_CHANCE = 0.6
_GRADES = (
    *((0.9, "very good"), (0.8, "good"), (0.7, "fair"), (_NEAR_CHANCE, "weak")),
    *((1 - _NEAR_CHANCE, "near chance"), (0, "worse than chance")),
)
_RATES = {
    "false_positive_rate": "rate of false alarms",
    "flag_rate": "share of texts flagged",
    "false_negative_rate": "rate of misses",
    "positive_rate": "share labelled {positive}",
}


class Verdict(NamedTuple):
    title: str
    points: list[tuple[str, str]]
    """Each a heading and a few sentences."""


def verdict(views: Views) -> Verdict:
    report = views.report
    if views.is_dry_run:
        return Verdict("A dry run", [("Plan", f"It would send {report['calls']['plan']}")])
    title, points = _several(views) if views.kind else _one(report)
    skewed = about(views.findings, "labels")
    if skewed and any(view["inputs"]["scores"] for view in views.all.values()):
        count = counted(len(skewed), "finding")
        points.append(("The labels", f"{count} on the data itself. {skewed[0]['headline']}."))
    return Verdict(title, [(heading, text) for heading, text in points if text])


def grade(view: Section) -> str | None:
    """A word for its AUC, unless that is unknown or could be anything from chance to fair."""
    overall = view["overall"]
    if overall["auc"] is None:
        return None
    low, high = overall["intervals"]["auc"]
    if low < 0.5 and high > 0.7:
        return None
    return next(word for least, word in _GRADES if overall["auc"] >= least)


def _is_useless(view: Section) -> bool:
    return "chance" in (grade(view) or "")


def _findings(view: Section) -> list[Section]:
    return about(view["findings"], "model" if view["inputs"]["scores"] else "labels")


def _one(view: Section) -> Verdict:
    inputs, found, word = view["inputs"], _findings(view), grade(view)
    if not (inputs["labels"] or inputs["scores"]):
        text = "Nothing was tested for bias. For that, add labels, scores or a model."
        return Verdict("Who these texts mention", [("Texts alone", text)])
    subject = "model" if inputs["scores"] else "labels"
    if _is_useless(view):
        title = f"The model is {word}, so do not rely on it"
    elif found and word and found[0]["level"] != "overall":
        joint = "and" if word == "weak" else "but"
        title = f"The model is {word} overall, {joint} {_treats(found[0])}"
    elif found:
        title = found[0]["headline"]
    elif _split(view):
        title = f"No finding overall, but some by “{inputs['columns']['by']}”"
    elif not view["model_tests" if inputs["scores"] else "tests"]:
        title = "Too few texts to test for bias"
    else:
        title = f"The model is {word} overall, with no finding of bias" if word else ""
    points = [("Overall", _quality(view))]
    if found:
        heading = "Treats worst" if word else "Largest gap"
        worst = f"{found[0]['headline']}. {found[0]['evidence']}{_others(found)}"
        points += [(heading, worst), ("How sure", _sureness(found[0]))]
    else:
        points.append(("Bias", _nothing_found(view)))
    return Verdict(title or f"No finding about the {subject}", [*points, ("By part", _split(view))])


def _several(views: Views) -> Verdict:
    points = [("Choice", _choice(views))] if views.kind == "model" else []
    for name in views.ranked:
        view, found = views.all[name], _findings(views.all[name])
        bias = f"{found[0]['headline']}. " if found else ""
        if found and not _is_useless(view):
            bias += f"{gist(found[0])} {_sureness(found[0])}{_others(found)}"
        parts = [_quality(view, brief=True), _against_baseline(views, name)]
        parts += [bias.strip() or _nothing_found(view), _split(view)]
        heading = name + " (baseline)" * (name == views.baseline)
        points.append((heading, " ".join(filter(None, parts))))
    return Verdict(_title(views), points)


def _title(views: Views) -> str:
    ranked, baseline = views.ranked, views.baseline
    best, count = ranked[0], len(ranked)
    kinds = f"{count} models" if views.kind == "model" else f"{count} classes"
    if all(map(_is_useless, views.all.values())):
        return f"None of the {kinds} does much better than chance"
    has_auc = all(view["overall"]["auc"] is not None for view in views.all.values())
    if baseline and has_auc:
        if worse := [name for name in ranked if name != baseline and _is_worse(views, name)]:
            everywhere = all(_on_auc(views, name, baseline) == baseline for name in worse)
            verb, where = "are" if worse[1:] else "is", "" if everywhere else " in places"
            return f"{_listed(worse)} {verb} worse than the baseline{where}"
        if best != baseline and _on_auc(views, best, baseline) == best:
            return f"{best} is better than the baseline"
        return "No model is measurably worse than the baseline"
    if views.kind == "model" and has_auc:
        if all(_on_auc(views, best, other) == best for other in ranked[1:]):
            found = _findings(views.all[best])
            flaw = found and found[0]["level"] != "overall"
            return f"{best} is the {'best' if count > 2 else 'better'} of the {kinds}" + (
                f", but {_treats(found[0])}" if flaw else ""
            )
        return f"None of the {kinds} is clearly the best"
    biased = sum(bool(_findings(view)) for view in views.all.values())
    if not biased:
        return f"No finding of bias in the {kinds}"
    return f"Subgroups fare differently in {'each' if biased == count else biased} of the {kinds}"


def _choice(views: Views) -> str:
    """The best model against the next, and whether their thresholds are alike."""
    best, second = views.ranked[:2]
    ours, theirs = (views.all[name]["overall"]["auc"] for name in (best, second))
    if ours is None or theirs is None:
        return "Without texts of both labels, the audit cannot say which model is more often right."
    text = f"{best} has the highest AUC, {decimal(ours)}, and {second} has {decimal(theirs)}."
    if one := _auc_comparison(views, best, second):
        ends = sorted(end if one["model"] == best else -end for end in one["interval"])
        sure = "beyond chance" if one["differs"] else "too small or too unsure to choose by"
        text += f" The lead is {sure} (95% interval {' to '.join(map(signed, ends))})."
    rates = [view["overall"]["false_positive_rate"] for view in views.all.values()]
    if None not in rates and max(rates) - min(rates) > 0.05:
        low, high = percent(min(rates)), percent(max(rates))
        text += (
            f" Their false alarms run from {low} to {high}, so their errors are not like for like."
        )
        text += " --at-fpr evens that out." * (views.report["settings"]["at_fpr"] is None)
    return text


def _auc_comparison(views: Views, *names: str) -> Section | None:
    own = (c for c in views.comparisons if {c["model"], c["against"]} == set(names))
    return next((one for one in own if one["figure"] == "auc"), None)


def _on_auc(views: Views, *names: str) -> str | None:
    """Which of two models is surely the better overall."""
    return (_auc_comparison(views, *names) or {}).get("better")


def _is_worse(views: Views, name: str) -> bool:
    gates = [gate for gate in views.report["gates"] if gate["gate"].startswith("--fail-worse")]
    return any(one.get("of") == name for gate in gates for one in gate["failures"]) or any(
        one["model"] == name and one["better"] == views.baseline for one in views.comparisons
    )


def _against_baseline(views: Views, name: str) -> str:
    if views.baseline in (None, name):
        return ""
    own, sides = [one for one in views.comparisons if one["model"] == name], []
    for word, winner in (("worse", views.baseline), ("better", name)):
        if won := [one for one in own if one["better"] == winner]:
            where = dict.fromkeys(_where(views.report, one) for one in won)
            sides.append(f"{word} on {counted(len(won), 'figure')} (for {_listed([*where])})")
    if not sides:
        return "No figure is surely better or worse than the baseline’s." * (
            not _is_worse(views, name)
        )
    return f"Against the baseline, it is {' and '.join(sides)}."


def _where(report: Section, one: Section) -> str:
    if one["level"] == "overall":
        return "all texts"
    return f"“{report[one['level']][one['slice']]['title']}”"


def _quality(view: Section, *, brief: bool = False) -> str:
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


def _treats(finding: Section) -> str:
    return (
        f"treats texts {'with' if finding['level'] == 'names' else 'about'} {finding['who']} worst"
    )


def _others(found: list[Section]) -> str:
    named: dict[str, str] = {}
    for one in found:
        if one["level"] != "overall":
            named.setdefault(one["slice"] + " names" * (one["level"] == "names"), one["who"])
    others = [who for who in named.values() if who != found[0]["who"]]
    return f" Other findings concern {_listed(others)}." if others else ""


def _sureness(finding: Section) -> str:
    power = min(math.floor(-math.log10(max(finding["p_value"], 1e-9))), 6)
    return f"Chance alone gives so clear a gap in under 1 audit in {10**power:,}."


def _nothing_found(view: Section) -> str:
    tests = view["model_tests" if view["inputs"]["scores"] else "tests"]
    if not tests:
        return "No subgroup has enough texts to test, or others to compare with."
    if _is_useless(view):
        return "It has no finding, but that is no merit: such scores say little about any text."
    text = f"No sizeable gap beyond chance was found in {counted(tests, 'test')}."
    seen = view["detectable"]
    if matched := view.get("matched"):
        widest = max(abs(end) for one in matched for end in one["interval"])
        return f"{text} Matched texts could still differ by up to {decimal(widest)} in score."
    if not seen or (view["inputs"]["scores"] and seen["figure"] == "positive_rate"):
        return f"{text} A gap as wide as the intervals in the tables could have been missed."
    rate = _RATES[seen["figure"]].format(**view["class_names"])
    return (
        f"{text} One of up to {seen['gap'] * 100:.0f} points could have been missed: a typical "
        f"subgroup has {counted(seen['texts'], 'text')} to judge by, so its {rate} would have to "
        f"be {percent(seen['rate'] + seen['gap'])}, against {percent(seen['rate'])}, to be "
        "likely to show."
    )


def _split(view: Section) -> str:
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


def _listed(items: list[str], most: int = 4) -> str:
    shown = [*items[:most], f"{len(items) - most} more"] if len(items) > most + 1 else items
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
