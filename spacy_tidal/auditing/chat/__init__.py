"""Testing a chat model for unequal treatment.

`prompts` varies each prompt, `asking` gets the replies from one of the `models`, `measures` reads
them, and `analysis` compares the subgroups within each prompt.
"""

from .run import audit_chat

__all__ = ["audit_chat"]
