"""Finding a lexicon's terms among the tokens of a Doc."""

from collections.abc import Sequence

from spacy.attrs import LEMMA, ORTH
from spacy.lang.lex_attrs import like_email, like_url
from spacy.strings import StringStore
from spacy.tokens import Doc

from ..lexicon import Lexicon, Sense
from ..lexicon.folding import BREAK, fold_words
from ..lexicon.identity import encode
from ..lexicon.lexicon import summarize
from ..lexicon.trie import Trie, build_trie

# Token types remembered at most. Relearning is cheap, and memory stays flat on any corpus.
CACHE_SIZE = 200_000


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
        self.label, self.kb_id = identity.groups[0], encode(identity)
        return getattr(self, name)


class Scanner:
    """Matches folded words, not tokens, so that it does not matter how spaCy split the text.

    A token can hold no word (a hyphen), one, or several ("anti‑Muslim" with an unusual hyphen).
    Each token type is folded once; after that, most tokens cost one set look-up.
    """

    def __init__(self, lexicon: Lexicon, *, by_lemma: bool = False) -> None:
        index = lexicon.index
        if by_lemma:
            # Plurals stay, because spaCy's lemmatizer leaves "Muslims" as it is.
            index = {
                words: senses
                for words, senses in index.items()
                if any(sense.form.role in ("head", "plural") for sense in senses)
            }
        self._trie = build_trie((words, Term(senses)) for words, senses in index.items())
        self._known = {word for words in index for word in words} if by_lemma else None
        self._words: dict[int, tuple[str, ...]] = {}
        self._inert: set[int] = set()

    def __call__(self, doc: Doc) -> list[tuple[int, int, Term]]:
        """The first token, end token and term of each longest match."""
        if len(self._words) > CACHE_SIZE:
            self._words, self._inert = {}, set()
        strings = doc.vocab.strings
        keys = doc.to_array(ORTH).tolist()
        if self._known is not None and doc.has_annotation(LEMMA):
            keys = self._lemmatize(keys, doc.to_array(LEMMA).tolist(), strings, self._known)
        trie, inert, cache = self._trie, self._inert, self._words
        found = []
        resume = (0, 0)
        for start in [i for i, key in enumerate(keys) if key not in inert]:
            words = cache.get(keys[start]) or self._learn(keys[start], strings)
            for offset, word in enumerate(words):
                node = trie.get(word)
                if node is None or (start, offset) < resume:
                    continue
                if len(node) == 1 and None in node:
                    found.append((start, start + 1, node[None]))
                elif longest := self._extend(node, keys, strings, start, offset):
                    last, after, term = longest
                    found.append((start, last + 1, term))
                    resume = (last, after)
        return found

    def _extend(
        self, node: Trie, keys: Sequence[int], strings: StringStore, token: int, offset: int
    ) -> tuple[int, int, Term] | None:
        """Follow the trie from a first word: the last token, the words used of it, the term."""
        words, offset, longest = self._words[keys[token]], offset + 1, None
        while True:
            if None in node:
                longest = token, offset, node[None]
            while offset == len(words):
                token, offset = token + 1, 0
                if token == len(keys):
                    return longest
                words = self._words.get(keys[token]) or self._learn(keys[token], strings)
            if words[offset] not in node:
                return longest
            node, offset = node[words[offset]], offset + 1

    def _learn(self, key: int, strings: StringStore) -> tuple[str, ...]:
        text = strings[key]
        words = fold_words(text)
        if self._trie.keys().isdisjoint(words):
            self._inert.add(key)
        elif len(words) > 1 and _is_address(text):
            words = (BREAK,)
            self._inert.add(key)
        self._words[key] = words
        return words

    def _lemmatize(
        self, forms: list[int], lemmas: list[int], strings: StringStore, known: set[str]
    ) -> list[int]:
        """Lemmas, except for words of terms: "disabled" must not become "disable"."""
        return [
            lemma if lemma and known.isdisjoint(self._learn(form, strings)) else form
            for form, lemma in zip(forms, lemmas, strict=True)
        ]


def _is_address(text: str) -> bool:
    return "://" in text or like_url(text) or bool(like_email(text))
