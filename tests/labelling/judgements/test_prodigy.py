import pytest
import spacy
from spacy.tokens import DocBin

from spacy_tidal import InputError

TEXT = "Sikhs and Poles saw a white van"
SIKHS = {"start": 0, "end": 5, "label": "RELIGION"}
WHITE = {"start": 22, "end": 27, "label": "RNE"}
OPTIONS = [{"id": "a"}, {"id": "b"}]


def task(rater, answer, view, **fields):
    ids = {"_annotator_id": rater, "_task_hash": 1, "_view_id": view}
    return {"text": TEXT, "answer": answer, **ids, **fields}


@pytest.fixture
def gold(measure, tmp_path):
    def run(tasks):
        result = measure(tasks, docbin=tmp_path / "gold.spacy")
        [doc] = DocBin().from_disk(tmp_path / "gold.spacy").get_docs(spacy.blank("en").vocab)
        return result, {key: " ".join(s.text for s in spans) for key, spans in doc.spans.items()}

    return run


@pytest.mark.parametrize("view", ["ner", "spans"])
def test_a_yes_or_no_is_about_its_span_alone(gold, view):
    tasks = [task(rater, "accept", view, spans=[SIKHS]) for rater in "abc"]
    tasks += [task(r, "reject" if r < "c" else "accept", view, spans=[WHITE]) for r in "abc"]
    result, spans = gold(tasks)
    assert (result["mentions"].percent, result.items) == (pytest.approx(2 / 3), 2)
    assert spans == {"identities": "Sikhs", "identities_unknown": "and Poles saw a van"}


@pytest.mark.parametrize("view", ["ner", None, "ner_manual"])
def test_a_span_may_have_its_own_answer(gold, view):
    def spans(white):
        return [{**SIKHS, "answer": "accept"}, {**WHITE, "answer": white}]

    answers = zip("abc", ("reject", "reject", "accept"), strict=True)
    result, found = gold([task(r, "accept", view, spans=spans(white)) for r, white in answers])
    assert result["mentions"].percent == pytest.approx(1 / 3 if view == "ner_manual" else 2 / 3)
    assert found["identities"] == "Sikhs"


def test_a_rejection_overrules_an_answer_that_the_span_came_with(measure):
    spans = [{**WHITE, "answer": "accept"}]
    tasks = [task("a", "accept", "ner", spans=spans), task("b", "reject", "ner", spans=spans)]
    assert measure(tasks).percent == 0


def test_a_tie_or_one_no_to_several_spans_teaches_nothing(gold):
    tie = [task("a", "accept", "ner", spans=[WHITE]), task("b", "reject", "ner", spans=[WHITE])]
    for tasks in (tie, [task("a", "reject", "ner", spans=[SIKHS, WHITE])]):
        with pytest.raises(InputError, match="split on every text"):
            gold(tasks)


def test_to_reject_a_marked_text_is_to_disagree(gold):
    def tasks(*answers):
        return [task(str(n), a, "ner_manual", spans=[WHITE]) for n, a in enumerate(answers)]

    result, spans = gold(tasks("accept", "accept", "reject", "ignore"))
    assert (result["mentions"].percent, spans) == (pytest.approx(1 / 3), {"identities": "white"})
    with pytest.raises(InputError, match="split on every text"):
        gold(tasks("accept", "reject", "reject"))


def test_verdicts_and_marks_in_one_file(gold):
    tasks = [task("a", "accept", "ner_manual", spans=[SIKHS, WHITE])]
    result, spans = gold(tasks + [task(r, "reject", "ner", spans=[WHITE]) for r in "bc"])
    assert (result["proposed mentions"].percent, spans) == (1, {"identities": "Sikhs"})


@pytest.mark.parametrize(
    ("view", "fields"), [("classification", {"label": "HATE", "spans": [SIKHS]}), ("text", {})]
)
def test_a_yes_or_no_about_the_text(measure, view, fields):
    tasks = [task("a", "accept", view, **fields), task("b", "reject", view, **fields)]
    assert measure(tasks).percent == 0


def test_choices(measure, caplog):
    def chose(rater, chosen, answer="accept", **fields):
        return task(rater, answer, "choice", **{"options": OPTIONS, "accept": chosen, **fields})

    assert (
        measure([chose("a", ["a", "b"]), chose("b", ["b", "a"], options=OPTIONS[::-1])]).percent
        == 1
    )
    assert measure([chose("a", ["a"]), chose("b", [])]).percent == 0
    by_span = [chose(r, [r], spans=[SIKHS]) for r in "ab"]
    by_span += [chose(r, ["a"], spans=[WHITE]) for r in "ab"]
    assert measure([*by_span, chose("c", ["a"], "reject", spans=[WHITE])]).percent == 0.5
    assert "1 rejected choice task" in caplog.text


def test_blocks_hold_marks_and_a_choice(measure):
    fields = {"tokens": [], "options": OPTIONS, "accept": ["a"]}
    tasks = [task(r, "accept", "blocks", spans=s, **fields) for r, s in (("a", [SIKHS]), ("b", []))]
    assert measure(tasks).to_frame()["percent"].tolist() == [0, 0, 1]


def test_a_review_holds_the_raters_answers_and_overrules_them(gold):
    versions = [
        task(None, "accept", "ner_manual", spans=[SIKHS, WHITE], sessions=["a", "b"]),
        task(None, "accept", "ner_manual", spans=[SIKHS], sessions=["c"]),
    ]
    review = task("d", "accept", "review", spans=[SIKHS], versions=versions, view_id="ner_manual")
    result, spans = gold([review])
    figures = result.to_frame().loc["mentions", "all"]
    assert (figures["percent"], figures["f1"]) == pytest.approx((1 / 3, 2 / 3))
    assert spans == {"identities": "Sikhs"}


def test_an_interface_that_cannot_be_compared_is_refused(measure):
    with pytest.raises(InputError, match="audio_manual"):
        measure([task("a", "accept", "audio_manual")])
