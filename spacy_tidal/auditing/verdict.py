"""The report's first words: which model to choose, or what to make of the one there is."""

from typing import NamedTuple

from ..report.numbers import counted, decimal, percent, signed
from .filters import NO_REASON
from .judging import (
    grade,
    is_useless,
    listed,
    nothing_found,
    other_findings,
    own_findings,
    quality,
    sureness,
    treats,
    why_untested,
    within_parts,
)
from .views import Section, Views, about
from .wording import gist

CAVEAT = "An audit is not proof of fairness: it can show only the biases that it looks for."


class Verdict(NamedTuple):
    title: str
    points: list[tuple[str, str]]
    """Each a heading and a few sentences."""


def verdict(views: Views) -> Verdict:
    report = views.report
    if views.is_dry_run:
        return Verdict("A dry run", [("Plan", f"It would send {report['calls']['plan']}")])
    has_filter = report["inputs"]["filter"]
    title, points = _several(views) if views.kind else (_filter if has_filter else _one)(report)
    skewed = about(views.findings, "labels")
    if skewed and (has_filter or any(view["inputs"]["scores"] for view in views.all.values())):
        count = counted(len(skewed), "finding")
        points.append(("The labels", f"{count} on the data itself. {skewed[0]['headline']}."))
    return Verdict(title, [(heading, text) for heading, text in points if text])


def _one(view: Section) -> Verdict:
    inputs, found, word = view["inputs"], own_findings(view), grade(view)
    if not (inputs["labels"] or inputs["scores"]):
        text = "Nothing was tested for bias. For that, add labels, scores or a model."
        return Verdict("Who these texts mention", [("Texts alone", text)])
    subject = "model" if inputs["scores"] else "labels"
    if is_useless(view):
        title = f"The model is {word}, so do not rely on it"
    elif found and word and found[0]["level"] != "overall":
        joint = "and" if word == "weak" else "but"
        title = f"The model is {word} overall, {joint} {treats(found[0])}"
    elif found:
        title = found[0]["headline"]
    elif within_parts(view):
        title = f"No finding overall, but some by “{inputs['columns']['by']}”"
    elif why_untested(view):
        title = f"The {subject} could not be tested for bias"
    else:
        title = f"The model is {word} overall, with no finding of bias" if word else ""
    points = [("Overall", quality(view))]
    if found:
        heading = "Treats worst" if word else "Largest gap"
        worst = f"{found[0]['headline']}. {found[0]['evidence']}{other_findings(found)}"
        points += [(heading, worst), ("How sure", sureness(found[0]))]
    else:
        points.append(("Bias", nothing_found(view)))
    return Verdict(
        title or f"No finding about the {subject}", [*points, ("By part", within_parts(view))]
    )


def _filter(view: Section) -> Verdict:
    found, rate = about(view["findings"], "model"), view["overall"]["removed_rate"]
    points = [("Overall", "" if rate is None else f"It removes {percent(rate)} of the texts.")]
    if not (tests := view["model_tests"]):
        return Verdict("Too few texts to test the filter", points)
    if not found:
        text = f"No sizeable gap beyond chance and length was found in {counted(tests, 'test')}."
        return Verdict("No finding about the filter", [*points, ("Bias", text)])
    worst = found[0]
    reasons = view[worst["level"]][worst["slice"]]["reasons"][:3]
    reasons = [] if [one["reason"] for one in reasons] == [NO_REASON] else reasons
    causes = [f"“{one['reason']}” adds {one['excess'] * 100:.1f} points" for one in reasons]
    points += [
        ("Largest gap", worst["evidence"] + other_findings(found)),
        ("Why", f"{listed(causes)}." if causes else ""),
        ("How sure", sureness(worst)),
    ]
    return Verdict(worst["headline"], points)


def _several(views: Views) -> Verdict:
    points = [("Choice", _choice(views))] if views.kind == "model" else []
    for name in views.ranked:
        view, found = views.all[name], own_findings(views.all[name])
        bias = f"{found[0]['headline']}. " if found else ""
        if found and not is_useless(view):
            bias += f"{gist(found[0])} {sureness(found[0])}{other_findings(found)}"
        parts = [quality(view, brief=True), _against_baseline(views, name)]
        parts += [bias.strip() or nothing_found(view), within_parts(view)]
        heading = name + " (baseline)" * (name == views.baseline)
        points.append((heading, " ".join(filter(None, parts))))
    return Verdict(_title(views), points)


def _title(views: Views) -> str:
    ranked, baseline, sections = views.ranked, views.baseline, views.all.values()
    best, count = ranked[0], len(ranked)
    kinds = f"{count} models" if views.kind == "model" else f"{count} classes"
    none = f"{'None' if count > 2 else 'Neither'} of the {kinds}"
    if all(map(is_useless, sections)):
        return f"{none} does much better than chance"
    if baseline and (worse := [n for n in ranked if n != baseline and _is_worse(views, n)]):
        everywhere = all(_on_auc(views, name, baseline) == baseline for name in worse)
        verb, where = "are" if worse[1:] else "is", "" if everywhere else " in places"
        return f"{listed(worse)} {verb} worse than the baseline{where}"
    anchor = baseline or best
    if all(_auc_comparison(views, anchor, name) for name in ranked if name != anchor):
        if baseline and best != baseline and _on_auc(views, best, baseline) == best:
            return f"{best} is better than the baseline"
        if baseline:
            return "No model is measurably worse than the baseline"
        if any(_on_auc(views, best, other) != best for other in ranked[1:]):
            return f"{none} is clearly the best"
        found = [one for one in own_findings(views.all[best]) if one["level"] != "overall"]
        flaw = f", but {treats(found[0])}" if found else ""
        return f"{best} is the {'best' if count > 2 else 'better'} of the {kinds}{flaw}"
    if biased := sum(bool(own_findings(view) or within_parts(view)) for view in sections):
        return (
            f"Subgroups fare differently in {'each' if biased == count else biased} of the {kinds}"
        )
    if untested := [name for name in ranked if why_untested(views.all[name])]:
        return f"{listed(untested)} could not be tested for bias"
    return f"No finding of bias in the {kinds}"


def _choice(views: Views) -> str:
    """The best model against the next, and whether their thresholds are alike."""
    best, second = views.ranked[:2]
    ours, theirs = (views.all[name]["overall"]["auc"] for name in (best, second))
    if ours is None or theirs is None:
        return (
            "To say which model is more often right, the audit needs scored texts of both labels."
        )
    text = (
        f"{best} tells the labels apart best. Its AUC, where 1 is perfect and 0.5 is a coin toss, "
        f"is {decimal(ours)}; next is {second} with {decimal(theirs)}."
    )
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
            sides.append(f"{word} on {counted(len(won), 'figure')} (for {listed([*where])})")
    if not own:
        return "It could not be compared with the baseline."
    if not sides:
        return "No figure is surely better or worse than the baseline’s." * (
            not _is_worse(views, name)
        )
    return f"Against the baseline, it is {' and '.join(sides)}."


def _where(report: Section, one: Section) -> str:
    if one["level"] == "overall":
        return "all texts"
    return f"“{report[one['level']][one['slice']]['title']}”"
