"""Put the default detector beside a trained component, ready for `spacy package`."""

from pathlib import Path

from spacy_tidal import __version__
from spacy_tidal.pipeline.defaults import make_pipeline

from ..common.running import run


def main(trained: Path, output: Path) -> None:
    nlp = make_pipeline(str(trained))
    nlp.meta["description"] = "Identity mentions, and the stereotype that a text evokes (ABLE)"
    nlp.meta["requirements"] = [f"spacy_tidal[transformers]>={__version__}"]
    nlp.to_disk(output)


if __name__ == "__main__":
    run(main)
