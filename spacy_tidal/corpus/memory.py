"""Lists, Series, data frames and Hugging Face data sets, as the `Table` that a file becomes."""

from collections.abc import Generator, Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from ..errors import InputError
from ..tables import ReadOptions, Row, Table
from ..tables.columns import unique_names
from ..tables.values import quote


class MemoryTable(Table):
    def __init__(self, data: Any, options: ReadOptions) -> None:
        self._data = data
        self.is_list = False  # of bare texts
        super().__init__([], options, "The input")

    def _read(self) -> Generator[tuple[Row, str | None], None, None]:
        for number, fields in enumerate(self._records(self._data), 1):
            cells = {str(name): plain(value) for name, value in fields.items()}
            yield Row(cells, number, self.name, None, self.options.decimal), None

    def _records(self, data: Any) -> Iterable[Mapping[Any, Any]]:
        if hasattr(data, "itertuples"):  # pandas
            self.columns = unique_names(data.columns)
            return _zipped(self.columns, data.itertuples(index=False, name=None))
        if hasattr(data, "iter_rows"):  # Polars
            return data.iter_rows(named=True)
        if hasattr(data, "to_batches"):  # Arrow
            return chain.from_iterable(batch.to_pylist() for batch in data.to_batches())
        if isinstance(data, Mapping):
            if any(hasattr(part, "column_names") for part in data.values()):
                raise InputError(f"texts has the splits {', '.join(data)}. Pass one of them.")
            columns = dict(zip(data, aligned(data), strict=True))
            return _zipped(columns, zip(*columns.values(), strict=True))
        if hasattr(data, "column_names"):  # Hugging Face
            self.columns = list(data.column_names or ())
            return data.with_format(None)
        items = iter(_iterable("texts", data))
        for first in items:
            if isinstance(first, Mapping):
                return map(_as_record, chain([first], items))
            items = chain([first], items)
            break
        self.is_list, self.columns = True, ["text"]
        return ({"text": _as_text(item, number)} for number, item in enumerate(items, 1))


def aligned(columns: Mapping[str, Any]) -> list[list[Any]]:
    """Each as a list, provided that they are of one length and that Series share their index."""
    require_one_index(columns)
    lists = [list(map(plain, _iterable(name, values))) for name, values in columns.items()]
    for name, values in zip(columns, lists, strict=True):
        if len(values) != len(lists[0]):
            first = next(iter(columns))
            raise InputError(f"{name} has {len(values):,} items but {first} has {len(lists[0]):,}.")
    return lists


def require_one_index(columns: Mapping[str, Any]) -> None:
    """Either pairing can be the wrong one: a Series made from a shuffled frame counts from 0."""
    indexes = [(name, index_of(values)) for name, values in columns.items()]
    indexes = [(name, index) for name, index in indexes if index is not None]
    for name, index in indexes[1:]:
        if not index.equals(indexes[0][1]):
            first = indexes[0][0]
            raise InputError(
                f"{name} and {first} have different indexes. To pair their rows by index, pass "
                f"{name}.reindex({first}.index); by position, {name}.to_numpy()."
            )


def index_of(data: Any) -> Any:
    return data.index if hasattr(data, "iloc") else None


def index_levels(data: Any) -> dict[str, list[Any]]:
    """The values of each named level of a frame's index."""
    names = data.index.names if hasattr(data, "itertuples") else ()
    return {
        name: list(map(plain, data.index.get_level_values(level)))
        for level, name in enumerate(names)
        if isinstance(name, str) and name.strip()
    }


def categories_of(data: Any) -> dict[str, Any]:
    """The type of each categorical column of a frame."""
    if not hasattr(data, "itertuples"):
        return {}
    dtypes = zip(unique_names(data.columns), data.dtypes, strict=True)
    return {name: dtype for name, dtype in dtypes if dtype == "category"}


def own_name(data: Any, values: Any) -> str | None:
    """The name of a Series that is one of the frame's columns."""
    is_column = hasattr(data, "itertuples") and hasattr(values, "iloc")
    name = getattr(values, "name", None)
    return name if is_column and isinstance(name, str) and values.equals(data.get(name)) else None


def class_names(data: Any, column: str | None = None) -> list[str] | None:
    """What the numbers of a Hugging Face `ClassLabel` stand for, in a data set or a column."""
    features = getattr(data, "features", None)
    feature: Any = features.get(column) if isinstance(features, Mapping) else features
    return list(feature.names) if hasattr(feature, "int2str") else None


def plain(item: Any) -> Any:
    """A cell as a file's reader would give it."""
    if type(item).__name__ in ("NAType", "NaTType") or (isinstance(item, float) and item != item):
        return None
    if not hasattr(item, "tolist"):
        return item
    is_in_nanoseconds = getattr(item, "dtype", None) == "datetime64[ns]"  # which give integers
    return plain((item.astype("datetime64[us]") if is_in_nanoseconds else item).tolist())


def _iterable(name: str, values: Any) -> Iterable[Any]:
    if hasattr(values, "columns") or hasattr(values, "column_names"):
        raise InputError(f'{name} is a whole table. Pass one of its columns: table["name"].')
    is_one = isinstance(values, str | bytes | Mapping) or hasattr(values, "vocab")
    if is_one or not isinstance(values, Iterable):
        raise InputError(f"{name} must be a list with an item for each row, not {quote(values)}.")
    return values


def _zipped(names: Iterable[str], rows: Iterable[Iterable[Any]]) -> Iterator[dict[str, Any]]:
    return (dict(zip(names, cells, strict=True)) for cells in rows)


def _as_record(item: Any) -> Mapping[Any, Any]:
    if not isinstance(item, Mapping):
        raise InputError(f"texts begins with a dict, but also holds {quote(item)}.")
    return item


def _as_text(item: Any, number: int) -> Any:
    item = item.text if hasattr(item, "vocab") else plain(item)
    if item is None or isinstance(item, str | list):  # a list may be a chat's messages
        return item
    raise InputError(f"texts[{number - 1}] (row {number}): {quote(item)} is not text.")
