"""Tasks for Label Studio, and their labelling config.

Its offsets are in code points, as Python's are, so an emoji counts as one character.
"""

from collections.abc import Sequence
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ...pipeline.colors import GROUP_COLORS
from ..questions import ATTACK, ATTACK_CHOICES, IDENTITIES, NOT_TOXIC, TOXICITY, TOXICITY_CHOICES
from .task import Setup, Task, wording


def write_task(task: Task, setup: Setup) -> dict[str, Any]:
    data = {"text": task.text, **task.origin, **setup.stamp()}
    if setup.has_context:
        data["context"] = "\n".join(task.context(setup)) or "No identity terms were found."
    if setup.job == TOXICITY:
        return {"data": {**data, "html": task.html()}}
    if not setup.assisted:
        return {"data": data}
    result = [
        {
            "id": f"m{start}",
            "from_name": IDENTITIES,
            "to_name": "text",
            "type": "labels",
            "value": {"start": start, "end": end, "text": task.text[start:end], "labels": [group]},
        }
        for start, end, group, *_ in task.hints
    ]
    return {"data": data, "predictions": [{"model_version": "spacy_tidal", "result": result}]}


def write_config(setup: Setup, groups: Sequence[str]) -> str:
    words = wording()[setup.job]
    view = Element("View")
    SubElement(view, "Header", value=words["question"])
    guidelines = words["guidelines"] + [words["assisted"]] * setup.assisted
    if setup.job == IDENTITIES:
        known = wording()["groups"]
        guidelines = [
            f"{group}: {known[group]}." for group in groups if group in known
        ] + guidelines
    panel = SubElement(SubElement(view, "Collapse"), "Panel", value="Guidelines")
    lines = SubElement(panel, "View")
    for line in guidelines:
        SubElement(lines, "Header", value=line, size="5", style="font-weight: normal")
    if setup.job == IDENTITIES:
        labels = SubElement(view, "Labels", name=IDENTITIES, toName="text")
        for group in groups:
            SubElement(labels, "Label", value=group, background=GROUP_COLORS.get(group, "#cccccc"))
        SubElement(view, "Text", name="text", value="$text")
    else:
        SubElement(view, "Style").text = "mark { background: #ffe58f; color: black; padding: 0 }"
        SubElement(view, "HyperText", name="text", value="$html", inline="true")
    if setup.has_context:
        SubElement(view, "Header", value="Identity terms", size="5")
        SubElement(view, "Text", name="context", value="$context")
    if setup.job == TOXICITY:
        _choices(view, TOXICITY, TOXICITY_CHOICES, {})
        when = {
            "visibleWhen": "choice-selected",
            "whenTagName": TOXICITY,
            "whenChoiceValue": ",".join(c for c in TOXICITY_CHOICES if c != NOT_TOXIC),
        }
        follow_up = SubElement(view, "View", when)
        SubElement(follow_up, "Header", value=words["follow_up"])
        _choices(follow_up, ATTACK, ATTACK_CHOICES, when)
    SubElement(view, "TextArea", name="reason", toName="text", placeholder="Why? (optional)")
    indent(view)
    return tostring(view, encoding="unicode") + "\n"


def _choices(parent: Element, question: str, choices: Sequence[str], when: dict[str, str]) -> None:
    attributes = {"name": question, "toName": "text", "choice": "single-radio", "required": "true"}
    control = SubElement(parent, "Choices", attributes | when)
    for choice in choices:
        SubElement(control, "Choice", value=choice)
