"""Put the default detector beside a trained component, ready for `spacy package`."""

from pathlib import Path

import spacy

from spacy_tidal import __version__

from ..common.pipelines import with_detector
from ..common.running import run


def main(trained: Path, output: Path) -> None:
    nlp = with_detector(spacy.load(trained))
    nlp.meta["description"] = "Identity mentions, and the stereotype that a text evokes (ABLE)"
    nlp.meta["requirements"] = [f"spacy_tidal[transformers]>={__version__}"]
    nlp.to_disk(output)


if __name__ == "__main__":
    run(main)
