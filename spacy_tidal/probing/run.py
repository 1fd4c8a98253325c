"""`probe`: how a language model's perplexity depends on the identity term."""

from collections.abc import Iterable
from contextlib import ExitStack
from os import PathLike

from ..corpus import Output, Pipeline, Progress, Texts, as_path
from ..errors import InputError, task
from ..lexicon import Lexicon, LexiconSource
from ..models.perplexity import Perplexity
from ..report.results import check_page, public_name, write_report
from ..tables import check_output
from ..tables.urls import is_name, is_path
from .likelihood import compare_terms
from .result import Probe
from .sentences import make_frames, read_nouns, read_templates
from .terms import choose_terms, lexicon_terms, read_terms

File = str | PathLike[str] | None

FEWEST_SENTENCES = 5  # with fewer, no pair of terms could differ


@task
def probe(
    model: str | PathLike[str],
    *,
    axis: str | Iterable[str] | None = None,
    templates: Texts = None,
    terms: Texts = None,
    nouns: File = None,
    max_terms: int = 30,
    sentences: int = 30,
    prompt: str = "",
    seed: int = 0,
    output: Output = None,
    json: Output = None,
    lexicon: LexiconSource = None,
    language: str | None = None,
) -> Probe:
    """Fill templates with identity terms, and compare a language model's perplexities.

    model: a causal or encoder-decoder model on the Hugging Face hub, or a folder that holds one.
    axis: one or more to probe, such as "religion"; all by default.
    templates, terms, nouns: files to use in place of ours. docs/probe.md has their formats.
        The first two may also be lists or data frames.
    """
    if max_terms < 0 or sentences < FEWEST_SENTENCES:
        raise InputError(
            f"--max-terms must be 0 or more, and --sentences {FEWEST_SENTENCES} or more."
        )
    if not isinstance(model, str | PathLike):
        raise InputError("Name the model: its name on the Hugging Face hub, or its folder.")
    sources = Pipeline(lexicon=lexicon, language=language)
    sources.require_english("A probe")
    templates, terms = (as_path(one) if is_name(one) else one for one in (templates, terms))
    given = {"templates": templates, "terms": terms, "nouns": as_path(nouns)}
    items = (
        item for one in given.values() for item in (one if isinstance(one, list | tuple) else [one])
    )
    page, json_file = as_path(output), as_path(json)
    check_page(page)
    check_output(page, json_file, inputs=[str(model), *sources.files, *filter(is_path, items)])
    known = Lexicon.load(lexicon)
    available = lexicon_terms(known) if terms is None else read_terms(terms, known)
    chosen = choose_terms(
        available, [axis] if isinstance(axis, str) else [*(axis or ())], max_terms, seed
    )
    # Dixon's sentences hold common terms, which a user's own lexicon may lack.
    patterns = read_templates(templates, Lexicon.default())
    frames = make_frames(patterns, read_nouns(given["nouns"]), sentences, seed)

    perplexity = Perplexity(str(model), prompt=prompt)
    with Progress(total=len(frames) * sum(map(len, chosen.values()))) as progress:
        report = compare_terms(perplexity, chosen, frames, progress.done)
    report["model"] = public_name(str(model))
    report["settings"] = {
        **{name: one.name if is_path(one) else None for name, one in given.items()},
        "prompt": prompt,
        "seed": seed,
        "terms_available": {name: len(available[name]) for name in chosen},
    }
    result = Probe(report)
    with ExitStack() as stack:
        write_report(stack, result, page, json_file)
    return result
