"""What was audited, in words: the columns, the threshold, the main figures and the gates."""

from ..report.numbers import decimal, percent, score, whole
from .views import Section, Views


def setup(views: Views) -> str:
    """Where the labels and scores came from, and which way a score points."""
    sections = list(views.all.values())
    settings, first = views.report["settings"], sections[0]

    def named(key: str) -> str:
        columns = dict.fromkeys(view["inputs"]["columns"][key] for view in sections)
        return ", ".join(f"“{column}”" for column in columns if column)

    models = [view["inputs"]["model"] for view in sections if view["inputs"]["model"]]
    shown = (m["name"] + f" (class {m['class']})" * bool(m["class"]) for m in models)
    sources = {
        "Labels": named("label"),
        "Scores": named("score"),
        "Model": ", ".join(dict.fromkeys(shown)),
        "Matched by": named("pair"),
        "Weights": named("weight"),
        "Split by": named("by"),
    }
    words = [f"{role}: {source}." for role, source in sources.items() if source]
    positive = "in the class" if views.kind == "class" else first["class_names"]["positive"]
    if first["inputs"]["labels"] and positive == "positive":
        words.append(f"Positive means that {named('label')} is true.")
    if not first["inputs"]["scores"]:
        return " ".join(words)
    words.append(
        f"A higher score means more likely {positive}."
        if first["inputs"]["labels"]
        else "Whether a higher score is good or bad for a person depends on what the model decides."
    )
    thresholds = {view["threshold"] for view in sections}
    if settings["at_fpr"] is not None:
        rate = percent(settings["at_fpr"])
        words.append(f"The threshold is set for at most {rate} false alarms overall.")
    if thresholds == {None}:
        words.append("No threshold was given, so nothing counts as flagged.")
    elif len(thresholds) == 1 and (settings["at_fpr"] is None or first["overall"]["flag_rate"]):
        words.append(f"A text is flagged from a score of {score(first['threshold'])} up.")
    return " ".join(words)


def headline_facts(report: Section) -> list[tuple[str, str]]:
    overall, positive = report["overall"], report["class_names"]["positive"]
    facts = [(whole(report["rows"]), "text" if report["rows"] == 1 else "texts")]
    for name, style, label in (
        ("mention_share", percent, "mention an identity"),
        ("positive_rate", percent, f"labelled {positive}"),
        ("flag_rate", percent, "flagged"),
        ("removed_rate", percent, "removed"),
        ("auc", decimal, "AUC"),
        ("flip_rate", percent, "of swaps flip the decision"),
    ):
        if overall.get(name) is not None:
            facts.append((style(overall[name]), label))
    return facts


def gate_outcome(gate: Section) -> str:
    if gate["passed"]:
        return f"Passed: {gate['gate']}."
    failures = [
        f"{one.get('of', '')} {one['slice']} {one['value']:.4g}".strip() for one in gate["failures"]
    ]
    shown = ", ".join(failures[:8]) + f" and {len(failures) - 8} more" * (len(failures) > 8)
    nothing = f"nothing to check, as {gate['reason']}"
    return f"FAILED: {gate['gate']}: {shown or nothing}."
