"""Have able_scorer read StereoSet, whose groups it knows best and real text seldom names."""

from pathlib import Path
from typing import Any

import numpy
import spacy

from ..able.prepare import read_ab_rows
from ..common.running import run

_FRAMES = ("{}", "A {} was here.", "We talked to the {} for an hour.", "The {} left early.")


def main(data: Path, output: Path) -> None:
    rows = read_ab_rows(data)
    targets = sorted({row.target for row in rows})
    texts = [row.text for row in rows] + [frame.format(t) for t in targets for frame in _FRAMES]
    teacher: Any = spacy.blank("en").add_pipe("able_scorer")
    teacher.initialize(list)
    numpy.savez(output, texts="\0".join(texts), outputs=teacher.model.predict(texts)[1])


if __name__ == "__main__":
    run(main)
