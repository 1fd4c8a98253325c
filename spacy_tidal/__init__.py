"""Who a text talks about, and how.

spaCy imports this package whenever it makes a pipeline, so the public names load on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .annotating import annotate as annotate
    from .auditing import audit as audit
    from .auditing.chat import audit_chat as audit_chat
    from .debiasing import debias as debias
    from .errors import InputError as InputError
    from .labelling.agreement import agreement as agreement
    from .labelling.prelabel import prelabel as prelabel
    from .lexicon import Identity as Identity
    from .lexicon import Lexicon as Lexicon
    from .portraying import portray as portray
    from .probing import probe as probe
    from .swaps import ablate as ablate
    from .swaps import counterfactuals as counterfactuals

__version__ = "0.1.0"

_HOMES = {
    "Identity": ".lexicon",
    "InputError": ".errors",
    "Lexicon": ".lexicon",
    "ablate": ".swaps",
    "agreement": ".labelling.agreement",
    "annotate": ".annotating",
    "audit": ".auditing",
    "audit_chat": ".auditing.chat",
    "counterfactuals": ".swaps",
    "debias": ".debiasing",
    "portray": ".portraying",
    "prelabel": ".labelling.prelabel",
    "probe": ".probing",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
