"""Gather every labelled use of an ambiguous word into one file, for both detectors."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from spacy.lang.en.stop_words import STOP_WORDS

from spacy_tidal.lexicon import Lexicon

from ..common.corpora import Text, training_texts
from ..common.running import run
from .senses import LEXICON, Labelled, is_tenth, labelled_texts, write_corpus
from .term_swaps import term_swaps

_NEXT_WORD = re.compile(r"[ -]([A-Za-z]{3,})")


def alike(texts: list[Text], labelled: list[Labelled]) -> Iterator[Labelled]:
    """Further uses of a term before the same word as labelled ones, where those all agree.

    Labelling favoured variety, so this gives common phrases back some of their weight.
    """
    verdicts = defaultdict(set)
    for item in labelled:
        for (start, end), truth in item.labels.items():
            if item.source == "real" and not item.is_validation:
                verdicts[_pair(item.text, start, end)].add(truth)
    lexicon, counts = Lexicon.load(LEXICON), Counter[str | None]()
    for found in texts:
        labels = {}
        for start, end, _ in lexicon.find(found.text):
            pair = _pair(found.text, start, end)
            if (
                pair
                and len(verdicts[pair]) == 1
                and counts[pair] < (8 if any(verdicts[pair]) else 60)
            ):
                counts[pair] += 1
                labels[start, end] = any(verdicts[pair])
        if labels:
            yield Labelled("alike", found.text, labels, False)


def _pair(text: str, start: int, end: int) -> str | None:
    following = _NEXT_WORD.match(text, end)
    if following is None or following[1].lower() in STOP_WORDS:
        return None
    return f"{text[start:end]} {following[1]}".lower()


def main(data: Path, output: Path) -> None:
    texts = training_texts(data)
    labelled = labelled_texts(data, texts)
    seen = {item.text for item in labelled}
    free = [found for found in texts if not is_tenth(found.key)]
    unseen = [found for found in free if found.text not in seen]
    labelled += list(alike(unseen, labelled))
    labelled += term_swaps([found.text for found in free])
    write_corpus(output, labelled)
    counts = Counter((item.source, truth) for item in labelled for truth in item.labels.values())
    for source in dict.fromkeys(item.source for item in labelled):
        print(f"{source}: {counts[source, True]:,} mentions, {counts[source, False]:,} other uses")


if __name__ == "__main__":
    run(main)
