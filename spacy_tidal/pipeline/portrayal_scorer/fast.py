"""`portrayal_scorer_fast`: a small model that reads the same masked words as `portrayal_scorer`."""

from pathlib import Path

from spacy.language import Language
from thinc.api import Model

from ...models import students
from ...models.parameters import load_parameters, save_parameters
from ..base.pretrained import PACKAGED
from ..mentions import DEFAULT_KEY
from .component import PortrayalScorer
from .record import DIMENSIONS

DEFAULT_CONFIG = {
    "model": {"@architectures": "spacy_tidal.PortrayalStudent.v1", **students.SIZE},
    "weights": PACKAGED,
    "spans_key": DEFAULT_KEY,
}


@Language.factory(
    "portrayal_scorer_fast",
    default_config=DEFAULT_CONFIG,
    assigns=["doc._.portrayal", "span._.portrayal"],
    default_score_weights={f"portrayal_{name}_r": 1.0 for name in DIMENSIONS},
)
def make_portrayal_scorer_fast(
    nlp: Language, name: str, model: Model, weights: str | None, spans_key: str
) -> "FastPortrayalScorer":
    scorer = FastPortrayalScorer(nlp.vocab, model, name, weights=weights, spans_key=spans_key)
    return scorer.added_to(nlp)


class FastPortrayalScorer(PortrayalScorer):
    PACKAGED_FILE = "portrayal_fast.npz"

    def save_weights(self, path: str | Path) -> None:
        self._require_trained()
        save_parameters(self.model, Path(path))

    def _load_weights(self, path: Path) -> None:
        load_parameters(self.model, path)
