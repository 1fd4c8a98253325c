"""A pass over a corpus in which the texts stay with the workers, if those can read its files.

They send back a few cells and a result for each row. The cells are parsed here all the same, so
that numbering, errors and figures do not depend on who read the files.
"""

import pickle
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from ..tables import BadRow, ReadOptions, Row
from . import cluster
from .corpus import Corpus
from .language import LanguageSample
from .loading import Pipeline
from .parts import Part, split
from .progress import Progress
from .workers import Workers

T = TypeVar("T")
R = TypeVar("R")


class _Request(NamedTuple):
    options: ReadOptions
    text: str
    columns: list[str] | None
    """None for the whole row, which --skip-bad may have to set aside."""


class Spread:
    """With no `columns` to send back, or no files to share out, this process reads the rows."""

    def __init__(
        self,
        corpus: Corpus,
        pipeline: Pipeline,
        workers: Workers,
        columns: Iterable[str | None] | None,
    ) -> None:
        self._corpus, self._pipeline, self._workers = corpus, pipeline, workers
        options, wanted = corpus.table.options, [name for name in columns or () if name]
        is_plain = columns is not None and corpus.text not in wanted
        self._parts = _shared_out(corpus, workers) if is_plain else []
        self._request = _Request(
            replace(options, skip_bad=None),
            corpus.text,
            None if options.skip_bad else wanted,
        )
        self._rows_before: list[int] = []

    @property
    def leaves_texts(self) -> bool:
        return bool(self._parts)

    def each(
        self,
        parse: Callable[[Row, str], T],
        function: Callable[[Pipeline, list[str]], list[R]],
    ) -> Generator[tuple[T, R], None, None]:
        """What `parse` makes of each row, and `function` of its text.

        If `leaves_texts`, the text that `parse` gets is not the whole one.
        """
        corpus, pipeline = self._corpus, self._pipeline
        if not self._parts:
            items = corpus.parse(lambda row, text: (text, parse(row, text)))
            done = self._workers.each(
                function, items, pipeline, send=itemgetter(0), progress=corpus.progress()
            )
            with closing(done):
                yield from ((item, result) for (_, item), result in done)
            return
        result: Any = None

        def rows() -> Iterator[tuple[Row, str | None]]:
            nonlocal result
            count = 0
            for part, (chunks, sample) in read:
                self._rows_before.append(count)
                for chunk in chunks:
                    for number, line, cells, problem, result in pickle.loads(chunk):  # noqa: B007
                        count += 1
                        if not problem and self._request.columns is not None:
                            cells[corpus.text] = sample.near(number - part.piece.rows_before)
                        yield Row(cells, number, part.piece.source, line, decimal), problem

        decimal, task = self._request.options.decimal, partial(_read, self._request, function)
        read = self._workers.each_part(task, self._parts, pipeline)
        corpus.table.hand_over(rows())
        with closing(read):
            yield from corpus.parse(lambda row, text: (parse(row, text), result))

    def texts(self, numbers: Collection[int]) -> dict[int, str]:
        """The texts that were left, by their rows' places in the whole input."""
        wanted = defaultdict(set)
        for number in numbers:
            index = bisect_right(self._rows_before, number - 1) - 1
            wanted[index].add(number - self._rows_before[index])
        jobs = [(self._parts[index], places) for index, places in wanted.items()]
        task = partial(_fetch, self._request)
        return {
            self._rows_before[index] + place: text
            for (_, found), index in zip(
                self._workers.each_part(task, jobs, self._pipeline), wanted, strict=True
            )
            for place, text in found.items()
        }


def _shared_out(corpus: Corpus, workers: Workers) -> list[Part]:
    if (workers.jobs == 1 and not workers.scheduler) or corpus.table.options.format == "document":
        return []
    parts = split(corpus.table)
    sizes = [part.size for part in parts]
    # One large file among small ones would keep a single worker busy.
    if len(parts) < 2 or max(sizes) > 1.5 * sum(sizes) / max(workers.jobs, 2):
        return []
    if workers.scheduler and not cluster.holds_everywhere(parts[0].is_visible, workers.scheduler):
        return []
    return parts


def _read(
    request: _Request, function: Callable[..., list[Any]], pipeline: Pipeline, part: Part
) -> tuple[list[bytes], LanguageSample]:
    """Pickled, a part's rows take a fraction of the memory while they wait their turn."""
    table, sample = part.open(request.options), LanguageSample()

    def rows() -> Iterator[tuple[Any, ...]]:
        for row, problem in table.take_rows():
            text, cells = "", row.fields
            try:
                text = "" if problem else row.text(request.text)
            except BadRow as error:
                problem = str(error)
            if request.columns is not None:
                cells = {name: row.get(name) for name in request.columns if not problem}
            sample.add(text)
            yield text, row.number, row.line, cells, problem
            if problem and request.columns is not None:
                return

    done = Workers().map(
        function, rows(), pipeline, send=itemgetter(0), progress=Progress(is_shown=False)
    )
    return [
        pickle.dumps([(*row[1:], result) for row, result in zip(chunk, results, strict=True)])
        for chunk, results in done
    ], sample


def _fetch(request: _Request, pipeline: Pipeline, job: tuple[Part, set[int]]) -> dict[int, str]:
    part, places = job
    table, found = part.open(request.options), {}
    for place, (row, _) in zip(range(1, max(places) + 1), table.take_rows(), strict=False):
        if place in places:
            found[place] = row.text(request.text)
    return found
