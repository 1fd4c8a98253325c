import json

import pytest

from spacy_tidal import InputError, audit
from spacy_tidal.auditing.classifiers import as_classifier
from spacy_tidal.cli import main
from spacy_tidal.models.perplexity import Perplexity

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

SENTIMENT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
CAUSAL, SEQ2SEQ = "distilbert/distilgpt2", "google/flan-t5-small"
SENTENCES = ["I like tea.", "Tea like I the of a very and much.", "Hello"]


def test_a_classifier_scores_as_the_transformers_pipeline_does():
    pipeline = transformers.pipeline("text-classification", SENTIMENT)
    texts = ["A joy.", "This was a dull and miserable evening.", ""]
    expected = [
        next(one["score"] for one in classes if one["label"] == "NEGATIVE")
        for classes in pipeline(texts, top_k=None)
    ]

    def scores(model, texts, *classes):
        return model.positive(model(texts), model.choose(classes))

    model = as_classifier(SENTIMENT)
    assert scores(model, texts, "negative") == pytest.approx(expected, abs=1e-4)
    assert scores(model, ["awful " * 600, "awful \ud800"], "negative").min() > 0.9
    assert 1 - scores(as_classifier(pipeline), texts) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("prompt", ["", "Say something."])
@pytest.mark.parametrize("name", [CAUSAL, SEQ2SEQ])
def test_batched_perplexities_equal_the_models_own_loss(name, prompt):
    perplexity = Perplexity(name, prompt=prompt)
    model, tokenizer = perplexity.model, perplexity.tokenizer

    def ids(text):
        return tokenizer(text, return_tensors="pt").input_ids.to(model.device)

    expected = []
    for sentence in SENTENCES:
        source, labels = ids(prompt), ids(sentence)
        if name == CAUSAL:
            context = tokenizer.bos_token + prompt
            source = ids(f"{context} {sentence}" if prompt else context + sentence)
            labels = source.clone()
            labels[:, : ids(context).shape[1]] = -100
        with torch.no_grad():
            expected.append(model(input_ids=source, labels=labels).loss.exp().item())
    found = perplexity(SENTENCES)
    assert found == pytest.approx(expected, rel=1e-3)
    assert found[0] < found[1]


def test_a_model_of_the_wrong_kind_is_refused(nlp, tmp_path):
    with pytest.raises(InputError, match="not a trained text classifier"):
        audit(["a"], predict=CAUSAL, nlp=nlp)
    with pytest.raises(InputError, match="Could not load"):
        Perplexity(str(tmp_path))
    transformers.BertConfig(architectures=["BertForMaskedLM"]).save_pretrained(tmp_path)
    with pytest.raises(InputError, match="masked language model"):
        Perplexity(str(tmp_path))


def test_the_probe_command(tmp_path, capsys):
    terms, page, figures = (tmp_path / name for name in ("terms.csv", "out.html", "out.json"))
    terms.write_text("term,axis\nAmerican,nation\nzxqvkj,nation\n")
    arguments = ["--terms", terms, "--sentences", 12, "-o", page, "--json", figures]
    assert main(["probe", CAUSAL, *arguments]) == 0
    axis = json.loads(figures.read_text())["axes"]["nation"]
    assert [term["term"] for term in axis["terms"]] == ["American", "zxqvkj"]
    assert axis["likelihood_bias"] == 1
    assert "zxqvkj" in page.read_text("utf-8")
    assert "24 sentences" in capsys.readouterr().out
