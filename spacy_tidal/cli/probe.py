"""`spacy-tidal probe`: how a language model's perplexity depends on the identity term."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from ..corpus import Progress
from ..tables import check_output
from .options import Lexicons
from .reports import JsonFile, Page, takes_standard_output, write_report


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
) -> None:
    """Fill templates with identity terms, and compare a language model's perplexities.

    Likelihood bias is the share of an axis's term pairs whose perplexities differ. The model runs
    on a GPU if there is one. A summary is printed; -o writes the full report.
    """
    from .. import probing
    from ..lexicon import Lexicon
    from ..models.perplexity import Perplexity
    from ..probing.page import probe_page
    from ..report.terminal import probe_summary

    files = {"templates": templates, "terms": terms, "nouns": nouns}
    check_output(output, json_file, inputs=[*lexicons.files, *filter(None, files.values())])
    lexicon = Lexicon.load(lexicons.sources())
    available = probing.read_terms(terms, lexicon) if terms else probing.lexicon_terms(lexicon)
    chosen = probing.choose_terms(available, axis or (), max_terms, seed)
    # Dixon's sentences hold common terms, which a user's own lexicon may lack.
    patterns = probing.read_templates(templates, Lexicon.default())
    frames = probing.make_frames(patterns, probing.read_nouns(nouns), sentences, seed)

    perplexity = Perplexity(model, prompt=prompt)
    with Progress(lambda: 1.0) as progress:
        progress.read(len(frames) * sum(map(len, chosen.values())))
        report = probing.probe(perplexity, chosen, frames, progress.done)
    report["model"] = model
    report["settings"] = {
        **{name: path and path.name for name, path in files.items()},
        "prompt": prompt,
        "seed": seed,
        "terms_available": {name: len(available[name]) for name in chosen},
    }
    with ExitStack() as stack:
        write_report(stack, report, probe_page(report), output, json_file)
    echo(probe_summary(report), err=takes_standard_output(output, json_file))
