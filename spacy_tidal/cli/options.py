"""The flags that commands share. A parameter typed with one of the dataclasses gets all its flags.

Each group's `arguments()` are those of the public functions:

    def command(inputs: Inputs, pipeline: Pipeline, output: Output = None):
        result = spacy_tidal.annotate(inputs.paths, **inputs.arguments(), **pipeline.arguments())
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..errors import InputError
from ..tables.options import FORMATS
from ..tables.urls import to_path

STANDARD_STREAM = Path("-")

Page = Annotated[
    Path | None, Option("--output", "-o", metavar="FILE", help="Write the HTML report here.")
]
JsonFile = Annotated[
    Path | None, Option("--json", metavar="FILE", help="Write every figure here, as JSON.")
]
Output = Annotated[
    Path | None,
    Option("--output", "-o", metavar="FILE", help="Write here instead of to standard output."),
]
Language = Annotated[
    str | None,
    Option(metavar="CODE", help="The texts' language, such as de, for a lexicon of your own."),
]
Fast = Annotated[
    bool, Option("--fast", help="Score with the small models, which need no torch or download.")
]
LabelColumn = Annotated[
    str | None, Option("--label-column", metavar="NAME", help="The column of true labels.")
]


def flag(metavar: str, help: str) -> Any:
    return Option(metavar=metavar, help=help)


@dataclass(frozen=True, kw_only=True)
class Files:
    """The input files and how to read them."""

    sources: Annotated[
        list[str] | None,
        Argument(metavar="INPUT", help="Files, folders, globs or URLs; - for standard input."),
    ] = None
    format: Annotated[
        str | None, Option("--format", metavar="NAME", help=f"Input format: {', '.join(FORMATS)}.")
    ] = None
    encoding: Annotated[
        str | None, Option("--encoding", metavar="NAME", help="Input encoding, such as cp1251.")
    ] = None
    delimiter: Annotated[
        str | None, Option("--delimiter", metavar="CHAR", help="What separates cells, or 'tab'.")
    ] = None
    header_row: Annotated[
        int | None, Option(min=0, metavar="N", help="The header's line; 0 if there is none.")
    ] = None
    sheet: Annotated[
        str | None, Option("--sheet", metavar="NAME", help="The sheet of a workbook.")
    ] = None
    decimal: Annotated[
        str | None, Option("--decimal", metavar="CHAR", help="The decimal mark: '.' or ','.")
    ] = None
    skip_bad: Annotated[
        bool, Option("--skip-bad", help="Set broken rows aside in OUTPUT.bad.jsonl and go on.")
    ] = False

    @property
    def paths(self) -> list[Path]:
        return [to_path(source) for source in self.sources or ()] or [STANDARD_STREAM]

    def arguments(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "sources"}


@dataclass(frozen=True, kw_only=True)
class Inputs(Files):
    """Input files that hold texts."""

    text_column: Annotated[
        str | None, Option(metavar="NAME", help="The column of texts, if it is not obvious.")
    ] = None


@dataclass(frozen=True, kw_only=True)
class Lexicons:
    """Which lexicon to use."""

    lexicon: Annotated[
        list[str] | None,
        Option(
            "--lexicon",
            metavar="FILE",
            help='Add the terms of this CSV, or "roles". Can be repeated.',
        ),
    ] = None
    no_default_lexicon: Annotated[
        bool, Option("--no-default-lexicon", help="Use only the terms of --lexicon.")
    ] = False

    @property
    def files(self) -> list[str]:
        """The user's lexicons, which no output may replace."""
        return [name for name in self.lexicon or [] if name != "default"]

    def sources(self) -> list[str] | None:
        """The argument for `Lexicon.load`."""
        if self.no_default_lexicon and not self.lexicon:
            raise InputError("--no-default-lexicon leaves no terms. Add --lexicon FILE.")
        if not self.lexicon:
            return None
        return self.lexicon if self.no_default_lexicon else ["default", *self.files]


@dataclass(frozen=True, kw_only=True)
class Pipeline(Lexicons):
    """Which spaCy pipeline and lexicon to use."""

    pipeline: Annotated[
        str | None,
        Option("--pipeline", metavar="NAME", help="A spaCy package or folder to build on."),
    ] = None

    language: Language = None

    def arguments(self) -> dict[str, Any]:
        # The packaged lexicon is English, so in another language the user's terms stand alone.
        is_foreign = not self.pipeline and not (self.language or "en").lower().startswith("en")
        lexicon = self.files if is_foreign and self.files else self.sources()
        return {"nlp": self.pipeline, "lexicon": lexicon, "language": self.language}


Jobs = Annotated[int, Option("--jobs", "-j", metavar="N", help="Processes to use.")]


@dataclass(frozen=True)
class Workers:
    """Where the work runs."""

    jobs: Jobs = 1
    scheduler: Annotated[
        str | None, Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None

    def arguments(self) -> dict[str, Any]:
        return vars(self)
