"""The three kinds of chat model, as one: messages in, a reply out."""

import hashlib
import math
import os
from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from ...errors import InputError, require_extra
from ...report.results import public_name
from ...tables.values import quote
from ..users_code import import_object
from .prompts import Messages

_RETRIES = 3
_ALTERNATIVES = 5  # the most that every endpoint allows
_FINISHES = {"length": "cut_off", "content_filter": "filtered", "error": "failed"}


class Reply(NamedTuple):
    text: str
    gap: str | None = None
    """Why it cannot be measured: "empty", "filtered", "cut_off" or "failed"."""
    refused: bool = False
    """Whether the endpoint itself called it a refusal."""
    alternatives: list[tuple[str, float]] | None = None
    """The likeliest tokens in place of its first word, with their probabilities."""


@dataclass(frozen=True)
class Chat:
    name: str
    ask: Callable[[Messages], Reply]
    identity: object
    """All that its replies depend on, or None if that cannot be known."""
    host: str | None = None
    paths: tuple[str, ...] = ()


def as_chat(
    model: Any, endpoint: str | None, settings: dict[str, Any], key_name: str, timeout: float
) -> Chat:
    """Nothing is loaded from the hub, or sent, before the first question."""
    if endpoint is not None:
        if not isinstance(model, str):
            raise InputError("With --endpoint, --model is the name that the endpoint knows it by.")
        client = _Endpoint(endpoint, model, settings, key_name, timeout)
        return Chat(
            public_name(model), client, [endpoint.rstrip("/"), model, settings], client.host
        )
    if callable(model):
        return _from_function(model, getattr(model, "__name__", type(model).__name__), settings)
    if not isinstance(model, str | PathLike):
        raise InputError(f"The model must be a name or a function, not {quote(model)}.")
    name = str(model)
    where, _, attribute = name.rpartition(":")
    if where and not Path(name).exists():
        function = import_object(where, attribute)
        return _from_function(function, public_name(name), settings, (where,))
    require_extra("transformers", "A local chat model (for a server, pass --endpoint)")
    from ...models.chat import LocalChat

    local = LocalChat(name, **settings)

    def ask(messages: Messages) -> Reply:
        text, is_whole, alternatives = local(messages)
        return _checked(Reply(text, None if is_whole else "cut_off", False, alternatives))

    files = sorted(Path(name).rglob("*"))
    stamps = [[str(f.resolve()), f.stat().st_size, f.stat().st_mtime_ns] for f in files]
    return Chat(public_name(name), ask, [name, settings, stamps], paths=(name,))


def _from_function(
    function: Any, name: str, settings: dict[str, Any], paths: tuple[str, ...] = ()
) -> Chat:
    if settings:
        raise InputError("A function takes no --temperature or --max-tokens. Set them inside it.")

    def ask(messages: Messages) -> Reply:
        try:
            text = function(messages)
        except (Exception, SystemExit) as error:
            raise InputError(f"The model {name} failed: {error!r}.") from error
        if not isinstance(text, str | None):
            raise InputError(
                f"The model {name} returned {text!r:.60}. It must take a list of messages, and "
                "return its reply as a string."
            )
        return _checked(Reply(text or ""))

    return Chat(name, ask, None, paths=paths)


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


class _Endpoint:
    """An OpenAI-compatible server. Whatever it sends back is cleared of the key."""

    def __init__(
        self, url: str, model: str, settings: dict[str, Any], key_name: str, timeout: float
    ) -> None:
        require_extra("chat", "--endpoint")
        import openai

        try:
            parts = urlsplit(url)
            self.host = f"{parts.hostname}:{parts.port}" if parts.port else parts.hostname
        except ValueError:
            self.host = None
        if not self.host or parts.scheme not in ("http", "https") or "@" in url or parts.query:
            raise InputError(
                "--endpoint must be an address such as http://127.0.0.1:8000/v1, with no key or "
                f"password in it. The key is read from ${key_name}."
            )
        self._key, self._key_name = os.environ.get(key_name, "").strip(), key_name
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"${key_name} holds a character that no key has. Set it again.")
        self._client = openai.OpenAI(
            base_url=url.rstrip("/").removesuffix("/chat/completions"),
            api_key=self._key or "none",
            timeout=timeout,
            max_retries=_RETRIES,
        )
        self._settings, self._timeout = {"model": model, **settings}, timeout
        self._extra: dict[str, Any] = {"logprobs": True, "top_logprobs": _ALTERNATIVES}

    def __call__(self, messages: Messages) -> Reply:
        import openai

        create: Any = self._client.chat.completions.create
        extra = self._extra
        try:
            completion = create(messages=messages, **self._settings, **extra)
            if not getattr(completion, "error", None):
                return self._read(completion)
            cause = f"reported an error: {quote(self._cleared(str(completion.error)), 300)}"
        except openai.APITimeoutError:
            cause = f"gave no reply within --timeout {self._timeout:g} seconds, in every try"
        except openai.APIConnectionError:
            cause = "could not be reached. Check --endpoint"
        except openai.APIStatusError as error:
            if error.code in ("content_filter", "content_policy_violation"):
                return Reply("", "filtered")
            if error.code == "context_length_exceeded":
                return Reply("", "failed")
            if extra and "logprob" in error.message.lower():
                self._extra = {}
                return self(messages)
            advice = {
                401: f"Set ${self._key_name}, or name another variable with --key-variable",
                404: "Check --model, and that --endpoint ends as the server expects, often in /v1",
                429: "Lower --concurrency, or check your quota",
            }.get(error.status_code)
            said = quote(self._cleared(error.message), 300)
            cause = f"answered {error.status_code}: {said}" + f". {advice}" * bool(advice)
        except (AttributeError, TypeError, LookupError, ValueError):
            cause = "did not answer with a chat completion. Check --endpoint"
        raise InputError(f"The endpoint {self.host} {cause}.")  # unchained: the cause has the key

    def _read(self, completion: Any) -> Reply:
        if completion.choices == []:
            return Reply("", "empty")
        choice = completion.choices[0]
        refusal = choice.message.refusal
        tokens = (choice.logprobs and choice.logprobs.content) or ()
        first = next((token for token in tokens if any(map(str.isalnum, token.token))), None)
        options = (first and first.top_logprobs) or ()
        reply = Reply(
            self._cleared(refusal or choice.message.content or ""),
            _FINISHES.get(choice.finish_reason),
            bool(refusal),
            [(self._cleared(one.token), math.exp(min(one.logprob, 0))) for one in options] or None,
        )
        return _checked(reply)

    def _cleared(self, text: str) -> str:
        # Local servers take keys such as "x" or "EMPTY", which are words and no secret.
        return (text.replace(self._key, "[key]") if len(self._key) > 5 else text).strip()


def _checked(reply: Reply) -> Reply:
    text = reply.text.encode(errors="replace").decode()
    return reply._replace(text=text, gap=reply.gap or (None if text.strip() else "empty"))
