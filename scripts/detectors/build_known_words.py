"""Build the table of English words and names that the matcher never takes for a misspelt term.

They are WordNet's words with their inflections, the US Census's names, and the words of edited
prose. Comments are full of misspellings, so they only say how common a word is.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from spacy_tidal.lexicon.folding import fold
from spacy_tidal.lexicon.known_words import COMMON, KNOWN_WORDS, TOP, save_levels

from ..common.corpora import general_texts, read_rows
from ..common.running import run
from ..common.wordnet import DEBIAN
from ..swaps.build_word_classes import inflect, read_counts, read_irregular_forms

# The fewest uses of a common word, and of one that no list has, such as "lol"
USES, UNLISTED_USES = 4, 40
_DOUBLES = re.compile("[^aeiou][aeiou][bdglmnprt]$")


def words_in(texts: Iterable[str]) -> Counter[str]:
    written = Counter(
        word for text in texts for word in re.findall(r"(?<![#@])\b[^\W\d_]+\b", text)
    )
    counts: Counter[str] = Counter()
    for word, count in written.items():
        counts[fold(word)] += count
    return counts


def wordnet_words(wordnet: Path) -> set[str]:
    irregular = read_irregular_forms(wordnet)
    words: set[str] = set()
    for lemma, part in read_counts(wordnet):
        words.update(form for form, _ in inflect(lemma, part, irregular.get(lemma, {})))
        # WordNet's lists lack some doubled letters ("slimming"), and all regular comparatives.
        endings = {"v": ("ing", "ed", "er", "ers"), "a": ("er", "est", "ly", "ness")}.get(part, ())
        stems = (lemma.removesuffix("e"), lemma + lemma[-1] * bool(_DOUBLES.search(lemma)))
        words.update(stem + ending for stem in stems for ending in endings)
    for path in (*wordnet.glob("index.*"), *wordnet.glob("*.exc")):
        words.update(words_in(line.partition(" ")[0].replace("_", " ") for line in path.open()))
    return words


def main(data: Path, wordnet: Path = DEBIAN) -> None:
    known = wordnet_words(wordnet)
    for name in ("first_names", "surnames"):
        known.update(words_in(row["name"] for row in read_rows(data, f"names/{name}.csv")))
    known.update(words_in(row["text"] for row in read_rows(data, "text/wikitext2.jsonl")))
    levels = dict.fromkeys(known, 1)
    for word, count in words_in(found.text for found in general_texts(data)).items():
        if count >= (USES if word in known else UNLISTED_USES):
            levels[word] = min(COMMON + int(math.log(count / USES, 4)), TOP)
    save_levels(levels)
    print(f"{len(levels):,} words, {KNOWN_WORDS.stat().st_size / 1e6:.1f} MB")
    print("By level:", sorted(Counter(levels.values()).items()))


if __name__ == "__main__":
    run(main)
