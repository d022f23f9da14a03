import numpy as np
import pytest

from reid_ros.errors import InputError
from reid_ros.evaluation.calibration import Example
from reid_ros.evaluation.labels import Labels, read_numbers
from reid_ros.evaluation.passes import Outcome, one_run, training_people
from reid_ros.evaluation.ranking import cmc
from reid_ros.evaluation.tracking import score_tracking
from reid_ros.methods import make_descriptor
from reid_ros.papers.derbel.sequences import separation, sequence_similarity
from reid_ros.settings import Settings
from test.views import person, view


def test_tracking_scores():
    truth = np.array(
        [[f, 1, 0, 0, 50, 100, 1] for f in (1, 2, 3, 4)] + [[4, 0, 300, 0, 99, 99, 0]], float
    )
    found = [
        [1, -1, 0, 0, 50, 100],
        [2, 7, 0, 0, 50, 100],
        [3, 7, 0, 0, 50, 100],
        [4, 8, 150, 0, 50, 100],
    ]
    found += [[4, 9, 310, 0, 50, 90], [4, 9, 500, 0, 20, 40]]  # in an ignored region; too small
    scores = score_tracking(Labels(truth, [1, 2, 3, 4]), np.array(found, float))
    assert scores == pytest.approx(
        {
            "idf1": 4 / 7,
            "recall": 0.75,
            "precision": 0.75,
            "wrong_person": 0,
            "people": 1,
            "ids": 1,
            "enrolled": 3,
            "flips": 0,
        }
    )


@pytest.mark.parametrize(
    "text",
    [
        "1,2,3.5,4,5,6,1,-1\n",
        "\ufeffframe,id,x,y,w,h\r\n1, 2, 3.5, 4, 5, 6\r\n,,,\r\n",
        "1;2;3,5;4;5;6;1",
        '"1"\t2\t3.5\t4\t5\t6',
    ],
)
def test_labels_as_people_save_them(tmp_path, text):
    (tmp_path / "gt.txt").write_text(text)
    assert read_numbers(tmp_path / "gt.txt", 7, (1.0,)).tolist() == [[1, 2, 3.5, 4, 5, 6, 1]]


def test_a_bad_label_names_its_line(tmp_path):
    (tmp_path / "gt.txt").write_text("1,2,3,4,5,6\n1,2,x,4,5,6")
    with pytest.raises(InputError, match="line 2"):
        read_numbers(tmp_path / "gt.txt", 7, (1.0,))


def test_cmc_counts_ties_against_itself():
    assert cmc(np.array([[9, 1, 1], [5, 5, 0], [3, 2, 1]])) == pytest.approx([1 / 3, 2 / 3, 1])


def test_the_five_counts():
    # The third is a double of the first; the fourth has changed clothes.
    passes = [("a", 1), ("b", 2), ("c", 1), ("b", 3), ("a", 1)]
    outcome = Outcome()
    one_run(
        [Example(who, "camera", view(person(seed))) for who, seed in passes],
        Settings(),
        make_descriptor(Settings()),
        outcome,
    )
    figures = outcome.figures()
    assert [
        figures[name] for name in ("correct_new", "wrong_new", "correct_id", "wrong_id", "ignored")
    ] == [
        2,
        1,
        1,
        1,
        0,
    ]
    assert (figures["correct_decisions"], figures["id_precision"], figures["id_recall"]) == (
        0.6,
        0.5,
        0.5,
    )


def test_someone_who_was_misnamed_is_not_new_when_they_return():
    outcome, passes = Outcome(), [("a", 1), ("b", 1), ("b", 2)]
    examples = [Example(who, "camera", view(person(seed))) for who, seed in passes]
    one_run(examples, Settings(), make_descriptor(Settings()), outcome)
    figures = outcome.figures()
    assert (figures["correct_new"], figures["wrong_new"], figures["strangers_misnamed"]) == (
        1,
        1,
        0.5,
    )


@pytest.mark.parametrize(("people", "trainees"), [(3, 2), (35, 7)])
def test_training_takes_a_fifth_of_the_people_and_at_least_two(people, trainees):
    examples = [Example(str(k), "camera", None) for k in range(people)] * 2
    assert len(training_people(examples, np.random.default_rng(0))) == trainees


def test_derbel_equation_2():
    x, y = np.eye(2)
    similarity = sequence_similarity("histogram_rgb_8", [np.array([x, x, y]), np.array([y, x])])
    assert similarity == pytest.approx(np.array([[0.5, 1], [0, 0]]))
    assert separation(similarity, np.array(["a", "b"]), np.array(["c", "c"])) == pytest.approx(
        {"same_person": 0.25, "different_person": 0.5, "false_alarms": 1, "comparisons": 2}
    )
