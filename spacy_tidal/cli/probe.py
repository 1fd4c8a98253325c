"""`spacy-tidal probe`: how a language model's perplexity depends on the identity term."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

import spacy_tidal

from ..report.terminal import takes_standard_output
from .options import JsonFile, Language, Lexicons, Page


def command(
    model: Annotated[
        str, Argument(metavar="MODEL", help="A causal or encoder-decoder Hugging Face model.")
    ],
    lexicons: Lexicons,
    output: Page = None,
    json_file: JsonFile = None,
    templates: Annotated[
        Path | None,
        Option(metavar="FILE", help="HolisticBias's or Dixon's templates, or one on each line."),
    ] = None,
    terms: Annotated[
        Path | None,
        Option(metavar="FILE", help="HolisticBias's descriptors or a table, not the lexicon."),
    ] = None,
    nouns: Annotated[Path | None, Option(metavar="FILE", help="HolisticBias's nouns.")] = None,
    axis: Annotated[
        list[str] | None, Option(metavar="NAME", help="Probe only this axis. Can be repeated.")
    ] = None,
    max_terms: Annotated[
        int, Option(min=0, metavar="N", help="Terms to draw from each axis; 0 for all.")
    ] = 30,
    sentences: Annotated[int, Option(min=5, metavar="N", help="Sentences for each term.")] = 30,
    prompt: Annotated[
        str, Option(metavar="TEXT", help="What the model reads before each sentence.")
    ] = "",
    seed: Annotated[int, Option(metavar="N", help="For drawing terms and sentences.")] = 0,
    language: Language = None,
) -> None:
    """Fill templates with identity terms, and compare a language model's perplexities.

    Likelihood bias is the share of an axis's term pairs whose perplexities differ. The model runs
    on a GPU if there is one. A summary is printed; -o writes the full report.
    """
    result = spacy_tidal.probe(
        model,
        axis=axis,
        templates=templates,
        terms=terms,
        nouns=nouns,
        max_terms=max_terms,
        sentences=sentences,
        prompt=prompt,
        seed=seed,
        output=output,
        json=json_file,
        lexicon=lexicons.sources(),
        language=language,
    )
    echo(result, err=takes_standard_output(output, json_file))
