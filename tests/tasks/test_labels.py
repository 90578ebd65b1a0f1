import pytest

from harness.pipeline.selection import ReadyTask
from harness.pipeline.steps import score
from harness.tasks.categorization.task import Categorization
from harness.tasks.classification.task import Classification
from harness.tasks.labels import doubtful_classes


@pytest.mark.parametrize(("kind", "header"), [(Classification, "text"), (Categorization, "word")])
def test_a_class_of_one_row_is_named(write, noise, kind, header):
    labels = ["sport", "news"] * 10 + ["sport.", "nwes"]
    path = write("own.csv", f"{header},label\n" + "".join(f"w{n},{each}\n" for n, each in enumerate(labels)))
    (note,) = score(noise(30), ReadyTask.of(kind(name="classification:own", files=(path,)))).notes
    assert note.endswith("'sport.' (1 row, beside 'sport'), 'nwes' (1 row).")


def test_a_near_spelling_is_named_however_many_rows_it_has():
    (note,) = doubtful_classes(["sci-fi"] * 9 + ["sci fi"] * 8, fewest=5)
    assert "'sci fi' (8 rows, beside 'sci-fi')" in note


def test_sound_labels_get_no_note():
    assert not list(doubtful_classes(["1", "-1", "c", "c++", "1.5", "15"] * 5, fewest=5))
