"""Derbel 2013, section 4.2.

How alike sequences of one person are, against those of different people.
"""

from collections.abc import Sequence

import numpy as np

from reid_ros.evaluation.calibration import Example
from reid_ros.papers.derbel.cascade import FeatureSet
from reid_ros.papers.derbel.features import FEATURES, kind_of

TABLE_1 = ("histogram_ycbcr_8", "spatiogram_hsv_16", "regional_rgb_12", "cooccurrence_32", "hog_16")


def sequence_similarity(name: str, sequences: Sequence[np.ndarray]) -> np.ndarray:
    """Equation 2.

    For each two sequences, the mean similarity of image t in one with image t + 1 in the other.
    """
    lengths = np.array([len(sequence) for sequence in sequences])
    total = np.zeros((len(lengths),) * 2)
    for t in range(lengths.max() - 1):
        going = np.flatnonzero(lengths > t + 1)
        distance = FEATURES[name].distance(
            *(np.array([sequences[k][t + step] for k in going]) for step in (0, 1))
        )
        # The paper's table holds Bhattacharyya coefficients, and equation 1 for its own descriptor.
        total[np.ix_(going, going)] += 1 - (
            distance if kind_of(name) == "regional" else distance**2
        )
    return total / (np.minimum(lengths[:, None], lengths) - 1)


def separation(similarity: np.ndarray, people: np.ndarray, cameras: np.ndarray) -> dict[str, float]:
    """Mean SP and DP, and the false alarms.

    Times that someone else in a camera is more alike than the person is.
    """
    same = people[:, None] == people
    rivals = (people[:, None] != people) & (cameras[:, None] == cameras)
    probes, matches = np.nonzero(same)
    return {
        "same_person": float(similarity[same].mean()),
        "different_person": float(similarity[~same].mean()),
        "false_alarms": int(
            (rivals[matches] & (similarity[probes] > similarity[probes, matches][:, None])).sum()
        ),
        "comparisons": int(rivals[matches].sum()),
    }


def similarity_table(
    examples: Sequence[Example], features: FeatureSet
) -> dict[str, dict[str, float]]:
    """Each person's longest pass in each camera is their sequence.

    Empty if the passes are single images.
    """
    longest = {
        (e.person, e.camera): e
        for e in sorted(examples, key=lambda e: len(e.views))
        if len(e.views) > 1
    }
    if len({person for person, _ in longest}) < 2:
        return {}
    splits = [features.split(example.views) for example in longest.values()]
    (people, cameras) = np.array(list(longest)).T
    return {
        name: separation(
            sequence_similarity(name, [split[name] for split in splits]), people, cameras
        )
        for name in TABLE_1
    }
