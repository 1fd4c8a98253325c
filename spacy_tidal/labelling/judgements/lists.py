"""Ratings held in Python as a list or Series for each rater."""

from collections.abc import Iterable, Mapping
from typing import Any

from ...errors import InputError
from ...tables.urls import is_name, to_path

_TABLE_KEYS = {"item", "text", "id"}


def as_table(ratings: Any) -> tuple[Any, list[str]]:
    """`ratings` as `open_table` takes them, and the raters' names if each column is one."""
    if isinstance(ratings, Mapping):
        if _TABLE_KEYS & ratings.keys() or any(map(_is_table, ratings.values())):
            return ratings, []
        columns = {str(name): own for name, own in ratings.items()}
    elif is_name(ratings) or _is_table(ratings):
        return ratings, []
    else:
        rows = list(ratings) if isinstance(ratings, Iterable) else [ratings]
        if rows and all(isinstance(row, Mapping) for row in rows):
            return rows, []
        if rows and all(is_name(row) for row in rows):
            return [to_path(row) for row in rows], []
        columns = {f"ratings[{place}]": own for place, own in enumerate(rows)}
    if any(isinstance(own, str) or not isinstance(own, Iterable) for own in columns.values()):
        raise InputError("Pass a list for each rater, such as [[1, 0, None], [1, 1, 0]].")
    if len(columns) < 2:
        raise InputError(f"Agreement needs the ratings of two raters or more, not {len(columns)}.")
    return columns, list(columns)


def _is_table(data: Any) -> bool:
    return hasattr(data, "columns") or hasattr(data, "column_names")
