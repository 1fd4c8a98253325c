"""Label Studio's exports: the full JSON, and the cells of its CSV and JSON-MIN."""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

from ...tables import BadRow, Row, parse_number
from ...tables.values import quote
from ..questions import IDENTITIES
from .judgement import LABEL_STUDIO, NO_CONDITION, Judgement, Stamp, filled, name, read_mark
from .labels import written

# The keys under which controls keep an answer, and under which they keep a region's labels.
_ANSWERS = ("choices", "taxonomy", "rating", "number", "datetime", "selected", "ranker")
_REGIONS = ("hypertextlabels", "paragraphlabels")
_PLACE = ("start", "end", "startOffset", "endOffset", "x", "y", "points")


def is_export(fields: Mapping[str, Any]) -> bool:
    return isinstance(fields.get("data"), dict)


def read_task(row: Row, unread: set[str]) -> Iterator[Judgement]:
    """The submitted annotations of a task, oldest first. Predictions and drafts do not count."""
    data = filled(row.fields["data"])
    text = _text(data)
    annotations = row.fields.get("annotations") or row.fields.get("completions") or []
    for annotation in sorted(annotations, key=lambda each: name(each.get("created_at"))):
        if annotation.get("was_cancelled") or annotation.get("skipped"):
            continue
        rater = annotation.get("completed_by")
        if isinstance(rater, dict):
            rater = rater.get("email") or rater.get("id")
        judgement = Judgement(
            item=json.dumps(data, sort_keys=True, default=str) if text is None else text,
            rater=name(rater),
            answers={},
            condition=name(data.get("condition")) or NO_CONDITION,
            seconds=parse_number(annotation.get("lead_time")),
            tool=LABEL_STUDIO,
            project=name(data.get("job") or row.fields.get("project")) or row.source,
            stamp=_stamp(row, annotation.get("id"), annotation),
        )
        _read_results(judgement, text, annotation["result"] or [], unread)
        if judgement.marks is None and data.get("job") == IDENTITIES:
            judgement.set_marks(())
        yield judgement


def _stamp(row: Row, annotation: Any, times: Mapping[str, Any]) -> Stamp:
    parts = row.fields.get("id"), annotation, times.get("created_at"), times.get("updated_at")
    return Stamp(*map(name, parts))


def read_flat(
    judgement: Judgement, row: Row, text: str | None, cells: Mapping[str, Any], unread: set[str]
) -> None:
    """Add the answers in a row of CSV or JSON-MIN, where a cell holds the values of one control."""
    judgement.item, judgement.tool = text or judgement.item, LABEL_STUDIO
    judgement.project = name(row.fields.get("job")) or row.source
    judgement.stamp = _stamp(row, row.fields.get("annotation_id"), row.fields)
    results = []
    for question, cell in cells.items():
        for value in cell if isinstance(cell, list) else [cell]:
            if isinstance(cell, list) and not isinstance(value, dict):
                raise BadRow(f"{quote(question)} has lost the spans it is about; export as JSON")
            own = value if isinstance(value, dict) else {"choices": [value]}
            results.append({"from_name": question, "value": own})
    _read_results(judgement, text, results, unread)


def _read_results(
    judgement: Judgement, text: str | None, results: Sequence[Any], unread: set[str]
) -> None:
    """Add an annotation's results. Controls whose answers cannot be compared go in `unread`."""
    marks, places = [], {}
    sets: dict[str, set[Hashable]] = defaultdict(set)
    values = [(result, filled(result.get("value") or {})) for result in results]
    for result, value in values:
        if result.get("id") and (place := _place(text, value)):
            places[result["id"]] = place
    for result, value in values:
        place = _place(text, value) or places.get(result.get("id"))
        if kind := next((key for key in _ANSWERS if key in value), None):
            part = place or result.get("item_index")
            judgement.answers[result["from_name"], part] = _answer(kind, value[kind])
        elif "labels" in value and "start" in value and text is None:
            raise BadRow('it has spans, but its data has no field "text" for them to be in')
        elif "labels" in value and "start" in value:
            marks += [read_mark(judgement.item, value, label) for label in value["labels"]]
        elif kind := next((key for key in _REGIONS if key in value), None):
            sets[result["from_name"]].update(f"{place} {label}" for label in value[kind])
        elif result.get("type") == "relation":
            ends = [str(places.get(result[end])) for end in ("from_id", "to_id")]
            way = result.get("direction")
            ends = sorted(ends) if way == "bi" else ends[:: -1 if way == "left" else 1]
            sets["relations"].add(f"{ends} {way == 'bi'} {sorted(result.get('labels') or [])}")
        elif not isinstance(value.get("text"), list):  # free text is a comment
            unread.add(result["from_name"])
    judgement.answers |= {(question, None): frozenset(own) for question, own in sets.items()}
    if marks:
        judgement.set_marks(marks)


def _answer(kind: str, given: Any) -> Hashable:
    if kind == "ranker":
        return json.dumps(given, sort_keys=True)
    if kind == "taxonomy":
        given = [" > ".join(map(str, path)) for path in given]
    return written(given[0] if isinstance(given, list) and len(given) == 1 else given)


def _place(text: str | None, value: Mapping[str, Any]) -> Hashable:
    """The region that a result is about, if any."""
    if text is not None and type(value.get("start")) is int and "startOffset" not in value:
        mark = read_mark(text, value, "")
        return mark[:2] if mark else (value["start"], value["end"])
    return tuple(str(value[key]) for key in _PLACE if key in value) or None


def _text(data: dict[str, Any]) -> str | None:
    strings = [value for value in data.values() if isinstance(value, str)]
    if isinstance(data.get("text"), str):
        return data["text"]
    return strings[0] if len(strings) == 1 else None
