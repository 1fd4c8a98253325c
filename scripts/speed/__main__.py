"""The speed table of docs/results/speed.md, measured side by side in one run.

python -m scripts.speed DATA
python -m scripts.speed DATA --only detector --only jobs --scale 0.1
"""

import json
import os
import platform
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Option

from spacy_tidal.errors import InputError
from spacy_tidal.tables import check_output, write_text

from ..common.corpora import read_rows
from ..common.running import run
from . import components, corpora
from .commands import Commands
from .timing import Comparison

_HEADER = ("Work", "Measured", "Beside", "Measured", "Result", "Target", "Met")


def main(
    data: Path,
    only: Annotated[
        list[str] | None,
        Option(help="One row, such as detector. Repeatable."),
    ] = None,
    scale: Annotated[float, Option(help="Multiplies every size, for a quick look.")] = 1.0,
    output: Annotated[Path | None, Option(help="Also write the figures as JSON.")] = None,
) -> None:
    """Print the speed table as Markdown. Run it on a machine that is doing nothing else."""
    check_output(output)
    rows = read_rows(data, "civil_comments/identities.csv")

    def sized(count: int) -> int:
        return max(32, round(count * scale))

    def texts(count: int) -> list[str]:
        return [row["comment_text"] for row in rows[: sized(count)]]

    with tempfile.TemporaryDirectory() as folder:
        commands = Commands(rows, Path(folder))
        benchmarks: dict[str, Callable[[], Comparison]] = {
            "detector": lambda: components.detector(texts(20_000)),
            "matcher": lambda: components.matcher(texts(20_000)),
            "ner": lambda: components.recogniser(texts(2_000)),
            "able": lambda: components.able(texts(1_000)),
            "able-fast": lambda: components.student("able_scorer", texts(1_000)),
            "portrayal-fast": lambda: components.student("portrayal_scorer", texts(1_000)),
            "web-annotate": lambda: corpora.web(data, Path(folder), "annotate"),
            "web-audit": lambda: corpora.web(data, Path(folder), "audit"),
            "parts": lambda: corpora.parts(texts(20_000), sized(400_000), Path(folder)),
            "jobs": lambda: commands.jobs(sized(200_000)),
            "scale": lambda: commands.growth(sized(100_000), sized(1_000_000)),
            "audit": lambda: commands.audit(sized(1_000_000)),
        }
        if unknown := set(only or ()).difference(benchmarks):
            raise InputError(f"No row {unknown.pop()!r}; choose from {', '.join(benchmarks)}.")
        print(
            f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}.\n"
        )
        print(_line(*_HEADER), "|" + "---|" * len(_HEADER), sep="\n", flush=True)
        results, failed = {}, False
        for name in only or benchmarks:
            try:
                result = benchmarks[name]()
            except InputError as error:  # such as a missing extra: the other rows still count
                print(f"{name} was not measured: {error}", file=sys.stderr)
                failed = True
                continue
            print(_line(*result[:-1], "yes" if result.met else "no"), flush=True)
            results[name] = result._asdict()
    if output:
        write_text(output, json.dumps({"format": 1, "scale": scale, "rows": results}, indent=2))
    if failed:
        sys.exit(2)


def _line(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


if __name__ == "__main__":
    run(main)
