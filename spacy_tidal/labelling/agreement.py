"""`agreement`: from raters' answers to the figures of a study, and to training data."""

import json as jsonlib
import logging
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Unpack

from ..corpus import Output, Reading, as_path, open_table
from ..corpus.memory import class_names
from ..errors import InputError, task
from ..tables import write_text
from .figures.result import Agreement
from .figures.study import Design, analyse
from .judgements.collecting import read_judgements
from .judgements.labels import folded, label, written
from .judgements.lists import as_table
from .judgements.sheets import Layout

logger = logging.getLogger("spacy_tidal")


@task
def agreement(
    ratings: Any,
    *,
    level: str = "nominal",
    categories: Iterable[Hashable] | None = None,
    raters: str | Sequence[str] | None = None,
    rater_column: str | None = None,
    labels: str | None = None,
    time_column: str | None = None,
    item_column: str | None = None,
    condition_column: str | None = None,
    separator: str | None = None,
    rater_ids: str | None = None,
    by_file: bool = False,
    baseline: str | None = None,
    reference: str | None = None,
    threshold: float = 0.7,
    min_judgements: int = 3,
    output: Output = None,
    json: Output = None,
    docbin: Output = None,
    dev_docbin: Output = None,
    **reading: Unpack[Reading],
) -> Agreement:
    """How well raters agree, and what their labels cost.

    `ratings` has a list or Series for each rater, with None where an item is unrated; or it
    is a table or an export of Label Studio or Prodigy, in memory or in files. `level` says how far
    apart ratings are for alpha: nominal, ordinal, interval or ratio. `categories` lists the whole
    scale, in order. The other arguments are the flags of `spacy-tidal agreement`.
    """
    if dev_docbin and not docbin:
        raise InputError("--dev-docbin takes its texts from --docbin. Pass that too.")
    output, json, docbin, dev_docbin = map(as_path, (output, json, docbin, dev_docbin))
    if output and output.suffix.lower() not in ("", ".txt", ".md", ".log", ".json"):
        raise InputError("The figures are text or JSON. End the name of --output in .txt or .json.")
    ratings, names = as_table(ratings)
    table = open_table(ratings, reading, outputs=[output, json, docbin, dev_docbin])
    if not (raters or rater_column):
        raters = [name for name in names if name not in (reference, item_column, condition_column)]
    is_letters = isinstance(categories, str) and "," not in categories  # such as "ABC"
    listed = _listed(list(categories or ()) if is_letters else categories)
    kept = [folded(category) for category in listed]
    scale = tuple(label(written(category), None, kept) for category in listed)
    layout = Layout(
        item_column=item_column,
        rater_column=rater_column,
        label_column=labels,
        time_column=time_column,
        condition_column=condition_column,
        raters=_listed(raters),
        classes={name: own for name in table.columns if (own := _classes(ratings, name))},
    )
    judgements = read_judgements(
        table,
        layout,
        reference=reference,
        by_file=by_file,
        rater_ids=rater_ids,
        separator=separator,
        scale=kept,
    )
    if not names and not any(judgement.answers for judgement in judgements):
        raise InputError(f"{table.name} holds no answers. Export the tasks once they are labelled.")
    design = Design(
        baseline=baseline,
        reference=reference,
        level=level.lower(),
        categories=scale or None,
        threshold=threshold,
        min_judgements=min_judgements,
    )
    report = analyse(judgements, design)
    if not any(part["items"] for parts in report["questions"].values() for part in parts.values()):
        logger.warning("No item has two raters, so agreement is undefined.")
    if docbin:
        from .corrections import write_docbins  # nothing else here needs spaCy

        write_docbins(judgements, docbin, dev_docbin)
    result = Agreement(report)
    as_json = jsonlib.dumps(result.to_dict(), indent=2, ensure_ascii=False) + "\n"
    if json:
        write_text(json, as_json)
    if output:
        write_text(output, as_json if output.suffix.lower() == ".json" else f"{result}\n")
    return result


def _listed(given: Any) -> list[Any]:
    """A string lists its members with commas, as a flag does."""
    if isinstance(given, str):
        return [name.strip() for name in given.split(",") if name.strip()]
    return [] if given is None else list(given)


def _classes(ratings: Any, column: str) -> list[str] | None:
    is_columns = isinstance(ratings, dict)
    return class_names(ratings.get(column)) if is_columns else class_names(ratings, column)
