"""A plain toxicity classifier to audit: TF-IDF and logistic regression on Civil Comments.

    python -m scripts.audits.toxicity_baseline DATA
    spacy-tidal audit FILE --model scripts.audits.toxicity_baseline:predict

It also writes the Civil Comments `val` rows, which it never trains on, as a table to audit.
"""

from functools import cache
from pathlib import Path
from typing import Any

import joblib
import typer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from spacy_tidal.tables import write_rows

from ..common.corpora import locate, read_rows

MODEL = Path("training/toxicity_baseline.joblib")
VAL = Path("corpus/civil_comments_val.csv")
_TOXICITY = "civil_comments/toxicity.csv"


def predict(texts: list[str]) -> Any:
    return _model().predict_proba(texts)


@cache
def _model() -> Any:
    return joblib.load(MODEL)


def main(data: Path) -> None:
    identities = read_rows(data, "civil_comments/identities.csv")
    if locate(data, _TOXICITY):
        source, rows = _TOXICITY, read_rows(data, _TOXICITY)
    else:
        source, rows = "the `train` rows", [row for row in identities if row["split"] == "train"]
    model = make_pipeline(
        TfidfVectorizer(min_df=2, sublinear_tf=True),
        LogisticRegression(C=4, class_weight="balanced", max_iter=1000),
    )
    model.fit(
        [row["comment_text"] for row in rows], [float(row["toxicity"]) >= 0.5 for row in rows]
    )
    for path in (MODEL, VAL):
        path.parent.mkdir(exist_ok=True)
    joblib.dump(model, MODEL)
    with write_rows(VAL) as write:
        for row in identities:
            if row["split"] == "val":
                write(row)
    print(f"Trained on {len(rows):,} comments of {source}. Wrote {MODEL} and {VAL}.")


if __name__ == "__main__":
    typer.run(main)
