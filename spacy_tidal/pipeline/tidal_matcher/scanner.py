"""Finding a lexicon's terms among the tokens of Docs."""

from collections.abc import Sequence
from itertools import accumulate

import numpy
from spacy.attrs import LEMMA, ORTH
from spacy.lang.lex_attrs import like_email, like_url
from spacy.strings import StringStore
from spacy.tokens import Doc

from ...lexicon import Lexicon, Sense
from ...lexicon.folding import BREAK, fold_words
from ...lexicon.lexicon import summarize
from ...lexicon.trie import build_trie
from ...models.type_cache import TypeCache
from ..mentions import write_record

# A token's code has three fields. From the top: the number of the term that it is, or 0; a bit
# for each word that can follow it in a longer term; and the bit of its own first word. Words share
# bits, so the trie has the last say.
_FIELD = 20
_ANY = (1 << _FIELD) - 1
# In place of a number, for a token of several words of which one may start a term
_SEVERAL = (1 << 23) - 1
_MOST_REMEMBERED = 50_000


class Term:
    """A form's senses. The label and `kb_id` of its spans are worked out on first use."""

    __slots__ = ("kb_id", "label", "senses")
    kb_id: str
    label: str

    def __init__(self, senses: tuple[Sense, ...]) -> None:
        self.senses = senses

    def __getattr__(self, name: str) -> str:
        if name not in ("kb_id", "label"):
            raise AttributeError(name)
        identity = summarize(self.senses)
        self.label, self.kb_id = identity.groups[0], write_record(identity)
        return getattr(self, name)


# The first token, the end token and the term
Found = tuple[int, int, Term]


class Scanner:
    """Matches folded words, not tokens, so that it does not matter how spaCy split the text.

    A token can hold no word (a hyphen), one, or several ("anti‑Muslim" with an unusual hyphen).
    Array steps pick the few tokens at which a term may start, and a trie is followed from those.
    """

    def __init__(self, lexicon: Lexicon, by_lemma: bool = False) -> None:
        index = lexicon.index
        if by_lemma:
            # Plurals stay, because spaCy's lemmatizer leaves "Muslims" as it is.
            index = {
                words: senses
                for words, senses in index.items()
                if any(sense.form.role in ("head", "plural") for sense in senses)
            }
        self._lexicon, self._by_lemma = lexicon, by_lemma
        self._terms = [Term(senses) for senses in index.values()]
        self._trie = build_trie((words, number) for number, words in enumerate(index, 1))
        self._later_words = {word for words in index for word in words[1:]}
        self._codes = TypeCache(self._code)
        self._words: dict[int, tuple[str, ...]] = {}

    def __reduce__(self) -> tuple[type["Scanner"], tuple[Lexicon, bool]]:
        # The codes are large, and hold hashes that differ in another process.
        return Scanner, (self._lexicon, self._by_lemma)

    def __call__(self, docs: Sequence[Doc]) -> list[list[Found]]:
        """The longest matches of each Doc, in order."""
        if not docs:
            return []
        keys = numpy.concatenate([self._keys(doc) for doc in docs])
        codes = self._codes(keys, docs)
        # A trie search is needed where a token has several words, or the next may carry a term on.
        numbers = codes >> 2 * _FIELD
        is_open = numbers == _SEVERAL
        is_open[:-1] |= (codes[:-1] >> _FIELD) & codes[1:] & _ANY != 0
        starts = (is_open | (numbers != 0)).nonzero()[0]
        edges = numpy.array(list(accumulate(map(len, docs), initial=0)))
        owners = edges.searchsorted(starts, "right") - 1
        columns = owners, starts - edges[owners], is_open[starts], numbers[starts]
        found: list[list[Found]] = [[] for _ in docs]
        terms, resume = self._terms, (0, 0, 0)
        for owner, start, search, number in zip(*(c.tolist() for c in columns), strict=True):
            if search:
                strings = docs[owner].vocab.strings
                own = keys[edges.item(owner) : edges.item(owner + 1)]
                for offset, word in enumerate(self._words_at(own, start, strings)):
                    if (owner, start, offset) >= resume and word in self._trie:
                        end, used, term = self._longest(own, start, offset, strings)
                        if term:
                            found[owner].append((start, end, term))
                            resume = owner, end - 1, used
            elif (owner, start, 0) >= resume:
                found[owner].append((start, start + 1, terms[number - 1]))
        return found

    def _longest(
        self, keys: numpy.ndarray, start: int, offset: int, strings: StringStore
    ) -> tuple[int, int, Term | None]:
        """The end token, the number of its last token's words that are used, and the term."""
        node = self._trie
        longest: tuple[int, int, Term | None] = (0, 0, None)
        for token in range(start, len(keys)):
            words = self._words_at(keys, token, strings)
            for index in range(offset if token == start else 0, len(words)):
                if words[index] not in node:
                    return longest
                node = node[words[index]]
                if None in node:
                    longest = token + 1, index + 1, self._terms[node[None] - 1]
        return longest

    def _keys(self, doc: Doc) -> numpy.ndarray:
        forms = doc.to_array(ORTH)
        if not (self._by_lemma and doc.has_annotation(LEMMA)):
            return forms
        # The words of terms keep their form: "disabled" must not become "disable".
        lemmas = doc.to_array(LEMMA)
        return numpy.where((self._codes(forms, [doc]) > 0) | (lemmas == 0), forms, lemmas)

    def _code(self, text: str) -> int:
        words = _words_of(text)
        if not words:
            return _ANY
        own = _bit(words[0]) if words[0] in self._later_words else 0
        if len(words) > 1:
            return own if self._trie.keys().isdisjoint(words) else _SEVERAL << 2 * _FIELD | own
        node = self._trie.get(words[0], {})
        following = sum({_bit(word) for word in node if word is not None})
        return node.get(None, 0) << 2 * _FIELD | following << _FIELD | own

    def _words_at(self, keys: numpy.ndarray, token: int, strings: StringStore) -> tuple[str, ...]:
        key = keys.item(token)
        if key not in self._words:
            if len(self._words) > _MOST_REMEMBERED:
                self._words.clear()
            self._words[key] = _words_of(strings[key])
        return self._words[key]


def _bit(word: str) -> int:
    return 1 << hash(word) % _FIELD


def _words_of(token: str) -> tuple[str, ...]:
    words = fold_words(token)
    is_address = len(words) > 2 and ("://" in token or like_url(token) or like_email(token))
    is_handle = len(token) > 1 and token[0] == "@"
    return (BREAK,) if is_address or is_handle else words
