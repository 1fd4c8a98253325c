"""Longest-match search for sequences of folded words."""

from collections.abc import Iterable
from typing import Any

# A node maps each next word to its node, and None to the value of the term that ends there.
Trie = dict[str | None, Any]


def build_trie(terms: Iterable[tuple[tuple[str, ...], Any]]) -> Trie:
    root: Trie = {}
    for words, value in terms:
        node = root
        for word in words:
            node = node.setdefault(word, {})
        node[None] = value
    return root


def search(trie: Trie, words: list[str]) -> Iterable[tuple[int, int, Any]]:
    """The start, end and value of each longest match, from left to right."""
    start = 0
    while start < len(words):
        node, found = trie, None
        for index in range(start, len(words)):
            if words[index] not in node:
                break
            node = node[words[index]]
            if None in node:
                found = start, index + 1, node[None]
        if found:
            yield found
        start = found[1] if found else start + 1
