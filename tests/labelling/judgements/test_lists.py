import pandas as pd
import pytest

from spacy_tidal import InputError, agreement

ANN = pd.Series(list("baba"), index=[10, 11, 12, 13])


def test_series_are_never_paired_across_indexes():
    assert agreement([ANN, ANN.astype("category"), list("baba")]).percent == 1
    shuffled = {"ann": ANN, "bo": ANN.sort_values()}
    for ratings in (shuffled, list(shuffled.values()), {"id": ANN, **shuffled}):
        with pytest.raises(InputError, match="different indexes"):
            agreement(ratings)
    assert agreement(pd.DataFrame(shuffled)).percent == 1


def test_class_labels_are_read_by_name():
    from datasets import ClassLabel, Dataset, Features

    names = Features(ann=ClassLabel(names=["no", "yes"]), bo=ClassLabel(names=["yes", "no"]))
    data = Dataset.from_dict({"ann": [0, 1, 1], "bo": [1, 0, -1]}, names)
    for result in (agreement(data), agreement([data["ann"], data["bo"]])):
        assert (result.percent, result.items) == (1, 2)


def test_every_name_in_a_dict_is_a_rater():
    result = agreement({"user": [1, 2], "judge": [1, 3], "review": [1, 1]}, reference="review")
    assert result.percent == 0.5
    assert agreement({"seconds": [1, 1], "comment": [1, 2]}).percent == 0.5
