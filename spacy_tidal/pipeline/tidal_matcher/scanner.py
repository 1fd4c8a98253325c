"""Finding a lexicon's terms among the tokens of Docs."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

import numpy
from spacy.attrs import LEMMA, ORTH
from spacy.strings import StringStore
from spacy.tokens import Doc

from ...lexicon import Lexicon, Sense
from ...lexicon.folding import fold_words
from ...lexicon.lexicon import summarize
from ...lexicon.reader import GAP, LETTER, Reader
from ...models.type_cache import TypeCache
from ..base.member import is_english
from ..mentions import write_record

# A token's code has these fields, from the bottom. Words share bits, so the trie has the last say.
# 1. The bit of its own word
_FIELD = 24
_ANY = (1 << _FIELD) - 1
# 2. Whether it may stand between spaced letters, and whether it is a number
_GAP, _NUMBER = 1 << _FIELD, 2 << _FIELD
# 3. A bit for each word that can follow it in a longer term
_FOLLOWING = _FIELD + 2
# 4. Whether it is a term; has to be read as text; is a plain handle; may be one of spaced letters;
#    or may belong to the word after it, as "#" and "$" do
_TERM, _ODD, _HANDLE, _LETTER, _SIGN = (1 << _FOLLOWING + _FIELD + i for i in range(5))
_IS_HANDLE = re.compile(r"@\w+").fullmatch
_IS_LETTER = re.compile(rf"{LETTER}\.?").fullmatch
# A token such as "t=" may end a run of spaced letters, so it is read with them.
_IS_GAP = re.compile(rf"{GAP}\Z|[^\W_]\W").match
# The tokenizer cuts entities, and takes the end of "Musl1m" for a unit.
_IS_FRAGMENT = re.compile(r";|&\w|&#|[^\W\d_].*\d$", re.DOTALL).search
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
    """Sees through disguises in English Docs, unless it matches by lemma."""

    def __init__(self, lexicon: Lexicon, by_lemma: bool = False) -> None:
        self._lexicon, self._by_lemma = lexicon, by_lemma
        self._scans: dict[bool, _Scan] = {}

    def __reduce__(self) -> tuple[type["Scanner"], tuple[Lexicon, bool]]:
        # The codes are large, and hold hashes that differ in another process.
        return Scanner, (self._lexicon, self._by_lemma)

    def __call__(self, docs: Sequence[Doc]) -> list[list[Found]]:
        """The longest matches of each Doc, in order."""
        if not docs:
            return []
        guess = is_english(docs[0].lang_) and not self._by_lemma
        if guess not in self._scans:
            self._scans[guess] = _Scan(self._reader(guess), self._by_lemma)
        return self._scans[guess](docs)

    def _reader(self, guess: bool) -> Reader:
        if not self._by_lemma:
            return self._lexicon.reader(guess)
        # Plurals stay, because spaCy's lemmatizer leaves "Muslims" as it is.
        index = {
            words: senses
            for words, senses in self._lexicon.index.items()
            if any(sense.form.role in ("head", "plural") for sense in senses)
        }
        return Reader(index, guess)


class _Scan:
    """Array steps pick the few tokens at which a term may start, and a trie is followed from those.

    That needs each token to be one word, or none (a hyphen). Around any other token, such as a
    hashtag, a link or "anti‑Muslim" with an unusual hyphen, the text itself is read.
    """

    def __init__(self, reader: Reader, by_lemma: bool) -> None:
        self._reader, self._by_lemma = reader, by_lemma
        self._codes = TypeCache(self._code)
        self._find = lru_cache(maxsize=4096)(reader.find)
        self._words: dict[int, tuple[str, ...]] = {}
        self._terms: dict[int, Term] = {}
        self._single: dict[int, Term] = {}

    def __call__(self, docs: Sequence[Doc]) -> list[list[Found]]:
        keys = numpy.concatenate([self._keys(doc) for doc in docs])
        codes = self._codes(keys, docs)
        edges = list(accumulate(map(len, docs), initial=0))
        # Two more, so that every token has two after it
        codes = numpy.append(codes, (0, 0))
        marked = (codes >= 1 << _FOLLOWING).nonzero()[0]
        owners = numpy.searchsorted(edges, marked, "right") - 1
        left = numpy.take(edges, owners + 1) - marked  # the next Doc's tokens do not count
        own, second, third = (codes[marked + step] * (step < left) for step in range(3))
        is_open = (own >> _FOLLOWING) & second & _ANY != 0
        is_odd = own & _ODD != 0
        is_odd |= (own & third & _LETTER != 0) & (second & (_LETTER | _GAP) != 0)
        is_odd |= (own & _SIGN != 0) & (second & _NUMBER == 0)
        picked = (is_open | is_odd | (own & _TERM != 0)).nonzero()[0]
        starts = marked[picked]
        columns = owners[picked], starts, is_open[picked], is_odd[picked], keys[starts]
        found: list[list[Found]] = [[] for _ in docs]
        single, resume, read = self._single, 0, 0
        for owner, at, search, odd, key in zip(*(c.tolist() for c in columns), strict=True):
            # An odd token undoes a match that runs into it.
            if at < (read if odd else resume):
                continue
            first, matches = edges[owner], found[owner]
            start = at - first
            if odd:
                if codes.item(at) & _HANDLE and docs[owner][start].whitespace_:
                    continue
                start, end = _stretch(docs[owner], codes[first:], start)
                while matches and matches[-1][1] > start:
                    start = min(start, matches.pop()[0])
                matches += self._read(docs[owner], start, end)
                resume = read = first + end
            elif not search and key in single:
                matches.append((start, start + 1, single[key]))
            else:
                size, term = self._longest(keys[at : edges[owner + 1]], docs[owner].vocab.strings)
                if term:
                    matches.append((start, start + size, term))
                    resume = at + size
                    if not search:
                        single[key] = term
        return found

    def _longest(self, keys: numpy.ndarray, strings: StringStore) -> tuple[int, Term | None]:
        """The longest term that these tokens start with, and its number of tokens."""
        node, size, senses = self._reader.trie, 0, None
        for token in range(len(keys)):
            for word in self._words_at(keys.item(token), strings):
                if word not in node:
                    return size, senses and self._term(senses)
                node = node[word]
                if None in node:
                    size, senses = token + 1, node[None]
        return size, senses and self._term(senses)

    def _read(self, doc: Doc, start: int, end: int) -> list[Found]:
        tokens = [doc[i].text_with_ws for i in range(start, end)]
        cuts = tuple(accumulate(map(len, tokens)))
        return [
            (start + bisect_right(cuts, i), start + bisect_left(cuts, j) + 1, self._term(senses))
            for i, j, senses in self._find("".join(tokens), cuts)
        ]

    def _term(self, senses: tuple[Sense, ...]) -> Term:
        if id(senses) not in self._terms:
            self._terms[id(senses)] = Term(senses)
        return self._terms[id(senses)]

    def _keys(self, doc: Doc) -> numpy.ndarray:
        forms = doc.to_array(ORTH)
        if not (self._by_lemma and doc.has_annotation(LEMMA)):
            return forms
        # The words of terms keep their form: "disabled" must not become "disable".
        lemmas = doc.to_array(LEMMA)
        return numpy.where((self._codes(forms, [doc]) > 0) | (lemmas == 0), forms, lemmas)

    def _code(self, text: str) -> int:
        if text[:1] == "@" and _IS_HANDLE(text):
            return _ODD | _HANDLE
        reader, words = self._reader, fold_words(text)
        if len(text) > 2 and text.isascii() and text.isalpha():
            code = _ODD * bool(reader.read_word(text))
        else:
            code = self._flags(text, words)
        if not words:
            return code | _ANY
        if words[0] in reader.later_words:
            code |= _bit(words[0])
        if len(words) == 1 and (node := reader.trie.get(words[0])):
            following = sum({_bit(word) for word in node if word is not None})
            code |= _TERM * (None in node) | following << _FOLLOWING
        return code

    def _flags(self, text: str, words: tuple[str, ...]) -> int:
        is_letter = bool(_IS_LETTER(text))
        is_odd = not is_letter and any(map(str.isalpha, text)) and self._is_odd(text, words)
        return (
            _ODD * is_odd
            | _LETTER * is_letter
            | _GAP * bool(_IS_GAP(text))
            | _SIGN * (text in ("#", "＃", "$", "§", "£", "€", "¥"))
            | _NUMBER * (text[:1].isdigit() and not text[-1].isalpha())
        )

    def _is_odd(self, text: str, words: tuple[str, ...]) -> bool:
        if len(words) > 1 and not self._reader.words.keys().isdisjoint(words):
            return True
        if _IS_FRAGMENT(text[-40:]):
            return True
        return tuple(word for word, _, _ in self._reader.read(text)) != words

    def _words_at(self, key: int, strings: StringStore) -> tuple[str, ...]:
        if key not in self._words:
            if len(self._words) > _MOST_REMEMBERED:
                self._words.clear()
                self._single.clear()
            self._words[key] = fold_words(strings[key])
        return self._words[key]


def _bit(word: str) -> int:
    return 1 << hash(word) % _FIELD


def _stretch(doc: Doc, codes: numpy.ndarray, token: int) -> tuple[int, int]:
    """The tokens around this one, up to spaces that no term reaches across."""

    def is_tied(left: int) -> bool:
        return not doc[left].whitespace_ or bool(codes.item(left) and codes.item(left + 1))

    start, end = token, token + 1
    while start and is_tied(start - 1):
        start -= 1
    while end < len(doc) and is_tied(end - 1):
        end += 1
    return start, end
