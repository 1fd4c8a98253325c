"""The trained recogniser of mentions."""

from .component import IdentityNer, make_identity_ner

__all__ = ["IdentityNer", "make_identity_ner"]
