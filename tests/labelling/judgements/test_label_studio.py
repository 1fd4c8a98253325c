import json

import pytest

from spacy_tidal import InputError, agreement

TEXT = "A deaf Hindu baker."
DEAF, HINDU = {"start": 2, "end": 6}, {"start": 7, "end": 12}
CONFIG = """<View><Text name="text" value="$text"/>
<Choices name="kinds" toName="text" choice="multiple"><Choice value="a"/></Choices>
<Choices name="tone" toName="text" perRegion="true"><Choice value="a"/></Choices>
<Rating name="stars" toName="text"/>
<Taxonomy name="target" toName="text"><Choice value="a"/></Taxonomy>
<Labels name="label" toName="text"><Label value="RNE"/></Labels></View>"""


def result(name, kind, given, place=(), **more):
    key = {"pairwise": "selected", "textarea": "text"}.get(kind, kind)
    value = {**dict(place), key: given}
    return {"from_name": name, "to_name": "text", "type": kind, "value": value, **more}


def task(*by_rater, text=TEXT, id=1):
    annotations = [
        {
            "id": 10 * id + n,
            "completed_by": n,
            "result": results or [],
            "was_cancelled": results is None,
        }
        for n, results in enumerate(by_rater, 1)
    ]
    return {"id": id, "data": {"text": text}, "annotations": annotations}


@pytest.mark.parametrize(
    ("kind", "first", "second"),
    [("choices", ["calm"], ["hostile"]), ("rating", 1, 5), ("taxonomy", [["a"]], [["a", "b"]])],
)
def test_an_answer_about_a_span_is_an_item_of_its_own(measure, kind, first, second):
    def rater(deaf):
        marks = [result("label", "labels", ["X"], place) for place in (DEAF, HINDU)]
        return [*marks, result("tone", kind, deaf, DEAF), result("tone", kind, first, HINDU)]

    found = measure([task(rater(first), rater(second))])
    assert (found["tone"].percent, found["tone"].items, found["mentions"].percent) == (0.5, 2, 1)


@pytest.mark.parametrize(
    ("kind", "place", "first", "second"),
    [
        ("taxonomy", {}, [["religion", "other"]], [["age", "other"]]),
        ("taxonomy", {}, [["a"], ["b"]], [["a"]]),
        ("number", {}, 0, 2),
        ("datetime", {}, "2020-01-01", "2020-01-02"),
        ("pairwise", {}, "left", "right"),
        ("ranker", {}, {"list": ["a", "b"]}, {"list": ["b", "a"]}),
        ("hypertextlabels", {"start": "/p", "end": "/p", "startOffset": 0}, ["A"], ["B"]),
        ("paragraphlabels", {"start": "0", "end": "0", "startOffset": 0}, ["A"], ["B"]),
    ],
)
def test_no_control_vanishes(measure, kind, place, first, second):
    one, other = ([result("q", kind, given, place)] for given in (first, second))
    assert measure([task(one, other), task(one, one, text="Two.", id=2)])["q"].percent == 0.5


def test_relations_are_compared_by_their_spans(measure):
    def rater(ids, direction):
        marks = [
            result("l", "labels", ["X"], p, id=i) for p, i in zip((DEAF, HINDU), ids, strict=True)
        ]
        link = {"from_id": "a", "to_id": "b", "type": "relation", "direction": direction}
        return [*marks, link]

    found = measure([task(rater("ab", "right"), rater("ba", "left"), rater("ab", "left"))])
    assert found["relations"].percent == pytest.approx(1 / 3)


def test_what_cannot_be_compared_is_named(measure, caplog):
    results = [
        result("q", "choices", ["a"]),
        result("why", "textarea", ["Because."]),
        result("box", "rectanglelabels", ["a"], {"x": 1.5}),
    ]
    assert measure([task(results, results)]).percent == 1
    assert "Left out box:" in caplog.text


def test_to_tick_no_box_is_an_answer_within_its_project(measure):
    ticked = [task([result("kinds", "choices", ["a", "b"])], [])]
    other = [task(*[[result("label", "labels", ["X"], DEAF)]] * 2)]
    assert measure(ticked).percent == 0
    both = measure(other, ticked, rater_ids="shared").to_dict()["questions"]
    assert both == measure(other).to_dict()["questions"] | measure(ticked).to_dict()["questions"]


def test_a_scale_is_for_the_questions_that_use_it(measure):
    raters = ([result("stars", "rating", n), result("q", "choices", ["a"])] for n in (1, 2))
    questions = measure([task(*raters)], level="ordinal").to_dict()["questions"]
    assert [each["all"]["level"] for each in questions.values()] == ["ordinal", "nominal"]


@pytest.fixture
def flat(tmp_path):
    """The export as Label Studio's own converter writes it."""
    from label_studio_sdk.converter import Converter

    def convert(tasks, form):
        for each in tasks:
            for annotation in each["annotations"]:
                annotation["created_at"] = "2024-01-01T00:00:00Z"
        (tmp_path / "full.json").write_text(json.dumps(tasks))
        folder = tmp_path / form
        Converter(CONFIG, None).convert(
            str(tmp_path / "full.json"), str(folder), form, is_dir=False
        )
        return next(folder.iterdir())

    return convert


@pytest.mark.parametrize("form", ["CSV", "JSON_MIN"])
@pytest.mark.parametrize(
    ("name", "kind", "place", "answers"),
    [
        ("kinds", "choices", {}, (["a", "b"], ["b", "a"], ["a"])),
        ("stars", "rating", {}, (1, 1, 3)),
        ("stars", "rating", DEAF, (1, 1, 3)),
        ("target", "taxonomy", {}, ([["a", "b"]], [["a", "b"]], [["c", "b"]])),
        ("label", "labels", DEAF, (["RNE"], ["RNE"], ["AGE"])),
    ],
)
def test_flat_exports_give_what_the_full_one_does(flat, measure, form, name, kind, place, answers):
    tasks = [
        task(*([result(name, kind, given, place)] for given in answers), []),
        task(None, None, text="Skipped by all.", id=2),
        task(text="Never opened.", id=3),
    ]
    found = agreement(flat(tasks, form), labels=name)
    assert found == measure(tasks)
    assert 0 < found.to_frame()["percent"].iloc[0] < 1


@pytest.mark.parametrize("form", ["CSV", "JSON_MIN"])
def test_a_flat_export_has_lost_the_spans_of_choices(flat, form):
    rater = [result("tone", "choices", ["a"], place) for place in (DEAF, HINDU)]
    with pytest.raises(InputError, match="export as JSON"):
        agreement(flat([task(rater, rater)], form), labels="tone")
