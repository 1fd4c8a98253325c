import json

import pytest

from spacy_tidal import InputError, agreement


def export(choices, *, tasks=1, annotations=1, user=1, updated="1"):
    """One user's answers in Label Studio, with ids that count up from those given."""
    return [
        {
            "id": tasks + n,
            "data": {"text": f"Text {n}."},
            "annotations": [
                {
                    "id": annotations + n,
                    "completed_by": user,
                    "updated_at": updated,
                    "result": [{"from_name": "q", "value": {"choices": [choice]}}],
                }
            ],
        }
        for n, choice in enumerate(choices)
    ]


def counts(result):
    return result.to_dict()["conditions"]["all"]["raters"], result.percent


@pytest.mark.parametrize("ids", [{}, {"annotations": 7}, {"tasks": 2, "annotations": 2}])
def test_user_1_of_two_installs_is_two_raters(measure, ids):
    assert counts(measure(export("aabb"), export("aaba", **ids))) == (2, 0.75)


def test_two_exports_of_one_install_have_the_same_raters(measure):
    work, edited = export("aabb"), export("aaba", updated="2")
    assert counts(measure(work[:2], work[2:])) == (1, None)
    assert counts(measure(work[:3], work)) == (1, None)
    assert counts(measure(edited, work, export("aaba", annotations=7, user=2))) == (2, 1)


def test_two_projects_may_be_one_person_or_two(measure):
    files = export("aabb"), export("aaba", tasks=11, annotations=11)
    with pytest.raises(InputError, match="--rater-ids per-file"):
        measure(*files)
    assert counts(measure(*files, rater_ids="per-file")) == (2, 0.75)
    assert counts(measure(*files, rater_ids="shared")) == (1, None)


def test_an_address_is_one_person(measure):
    user = {"id": 1, "email": "a@example.org"}
    assert counts(measure(export("ab", user=user), export("bb", user=user))) == (1, None)


@pytest.mark.parametrize(
    "table", ["item,rater,label\nx,1,a\nx,2,{}\n", "item,rater_1,rater_2\nx,a,{}\n"]
)
def test_numbered_raters_of_two_tables(measure, table):
    assert counts(measure(table.format("a"), table.format("a"))) == (2, 1)
    with pytest.raises(InputError, match="--rater-ids"):
        measure(table.format("a"), table.format("b"))
    assert counts(measure(table.format("a"), table.format("b"), rater_ids="per-file")) == (4, 0.5)


def test_files_with_no_rater_are_a_rater_each_unless_copied(measure, tmp_path):
    def session(start):
        fields = {"label": "HATE", "answer": "accept", "_task_hash": 1}
        return [{"text": text, "_timestamp": start + n, **fields} for n, text in enumerate("xy")]

    assert counts(measure(session(0), session(50))) == (2, 1)
    assert counts(measure(session(0), session(0))) == (1, None)
    paths = [tmp_path / folder / "db.json" for folder in "ab"]
    for path in paths:
        path.parent.mkdir()
        path.write_text(json.dumps([{**task, "_timestamp": None} for task in session(0)]))
    assert counts(agreement([paths[0], tmp_path / "b/../a/db.json"])) == (1, None)
    assert list(agreement(paths, by_file=True).to_dict()["conditions"]) == [
        "a/db.json",
        "b/db.json",
    ]
    assert agreement(paths, reference="b/db.json").to_frame()["f1"].tolist() == [1]
