"""spaCy's English tokenizer with the same tokens for less work, for the pipelines that we build."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.attrs import LANG, LOWER
from spacy.lang.en import English
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex

_LETTERS: Any = re.compile("[A-Za-z]*")


def english(*, only_finds: bool) -> Language:
    """As `spacy.blank("en")`. If it `only_finds`, tokens lack their shape, norm and the like."""
    nlp = English(create_tokenizer=partial(_tokenizer, only_finds))
    if only_finds:
        # Working those out for a new word takes a third of the tokenizer's time.
        vocab: Any = nlp.vocab
        vocab.lex_attr_getters = {key: vocab.lex_attr_getters[key] for key in (LANG, LOWER)}
    return nlp


def _tokenizer(only_finds: bool, nlp: Language) -> Tokenizer:
    """Most of the cost of a new word is long patterns that are tried at each of its letters."""
    own: Any = nlp.Defaults
    rules = own.tokenizer_exceptions
    if only_finds:
        # spaCy caches no word that follows a special case in its text. Those of one character,
        # such as a line break, set a norm at most.
        rules = {key: rule for key, rule in rules.items() if len(key) > 1}
    return Tokenizer(
        nlp.vocab,
        rules,
        prefix_search=compile_prefix_regex(own.prefixes).match,
        suffix_search=partial(_past_letters, compile_suffix_regex(own.suffixes).search),
        infix_finditer=partial(_past_letters, compile_infix_regex(own.infixes).finditer),
        token_match=_LETTERS.fullmatch,
        url_match=own.url_match,
    )


def _past_letters(search: Callable[[str, int], Any], word: str) -> Any:
    """No English suffix or infix starts among a word's first letters."""
    return search(word, _LETTERS.match(word).end())
