"""`able_scorer_fast`: the annotations of `able_scorer`, from a small model that learnt them."""

from pathlib import Path

from spacy.language import Language
from thinc.api import Model

from ...errors import InputError
from ...models import students
from ...models.parameters import load_parameters, save_parameters
from ..base.pretrained import PACKAGED
from .component import AbleScorer

DEFAULT_CONFIG = {
    "model": {"@architectures": "spacy_tidal.AbleStudent.v1", **students.SIZE},
    "weights": PACKAGED,
    "store_embedding": False,
}


@Language.factory(
    "able_scorer_fast",
    default_config=DEFAULT_CONFIG,
    assigns=["doc._.able", "doc._.agency", "doc._.beliefs"],
    default_score_weights={"agency_acc": 0.5, "beliefs_acc": 0.5},
)
def make_able_scorer_fast(
    nlp: Language, name: str, model: Model, weights: str | None, store_embedding: bool
) -> "FastAbleScorer":
    scorer = FastAbleScorer(
        nlp.vocab, model, name, weights=weights, triplet_weight=0, store_embedding=store_embedding
    )
    return scorer.added_to(nlp)


class FastAbleScorer(AbleScorer):
    PACKAGED_FILE = "able_fast.npz"

    def save_weights(self, path: str | Path) -> None:
        self._require_trained()
        save_parameters(self.model, Path(path))

    def export_encoder(self, path: str | Path) -> None:
        raise InputError(f"{self.name} has no Hugging Face encoder. Export that of able_scorer.")

    def _load_weights(self, path: Path) -> None:
        load_parameters(self.model, path)
