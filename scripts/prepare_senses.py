"""Gather every labelled use of an ambiguous word into one file, for both detectors."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from spacy_tidal.lexicon import Lexicon

from .corpora import Text, civil_comments, training_texts
from .running import run
from .senses import Labelled, is_tenth, labelled_texts, write_corpus
from .term_swaps import term_swaps


def agreed(data: Path, texts: list[Text]) -> Iterator[Labelled]:
    """Matches kept where they agree with the labels of Civil Comments' raters (TIDE B.1).

    Raters labelled whole comments, so a match counts only if it is its column's only one.
    """
    lexicon, labels = Lexicon.default(), dict(civil_comments(data, "train"))
    for found in texts:
        columns = {name.lower() for name in labels.get(found.text, ())}
        matches = lexicon.find(found.text) if columns else []
        kept = {}
        for column in columns:
            own = [m for m in matches if any(column in s.entry.subgroups for s in m.senses)]
            if len(own) == 1:
                kept[own[0].start, own[0].end] = True
        if kept:
            yield Labelled("agreed", found.text, kept, False)


def main(data: Path, output: Path) -> None:
    texts = training_texts(data)
    labelled = labelled_texts(data, texts)
    seen = {item.text for item in labelled}
    free = [found for found in texts if not is_tenth(found.key)]
    labelled += agreed(data, [found for found in free if found.text not in seen])
    labelled += term_swaps([found.text for found in free])
    write_corpus(output, labelled)
    counts = Counter((item.source, truth) for item in labelled for truth in item.labels.values())
    for source in dict.fromkeys(item.source for item in labelled):
        print(f"{source}: {counts[source, True]:,} mentions, {counts[source, False]:,} other uses")


if __name__ == "__main__":
    run(main)
