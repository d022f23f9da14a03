"""Reads PA-100K's crops of pedestrians, and finds which of them show one person."""

from pathlib import Path

import cv2
import numpy as np
from scipy.cluster.hierarchy import fclusterdata
from scipy.io import loadmat

from reid_ros.appearance.views import Crop
from reid_ros.methods import make_descriptor
from reid_ros.settings import Settings

FACING = [4, 5, 6]  # the attributes that differ between two views of one person
SAME_PERSON = 0.68  # mean cosine between two groups of crops


def pedestrians(root: Path) -> list[list[np.ndarray]]:
    """Each person's views, at 80×160.

    The set names nobody, so equal attributes and like looks count as one person.
    """
    table = loadmat(root / "pa100k/annotation5.mat")
    splits = ("train", "val", "test")
    names = [row[0][0] for split in splits for row in table[f"{split}_images_name"]]
    attributes = np.delete(np.vstack([table[f"{split}_label"] for split in splits]), FACING, axis=1)
    images = [
        cv2.cvtColor(cv2.imread(str(root / "pa100k" / name)), cv2.COLOR_BGR2RGB) for name in names
    ]
    images = [cv2.resize(image, (80, 160), interpolation=cv2.INTER_AREA) for image in images]
    looks = make_descriptor(Settings()).describe([Crop(image) for image in images]).flat()
    looks /= np.linalg.norm(looks, axis=1, keepdims=True)
    reach = np.sqrt(2 - 2 * SAME_PERSON)
    people = fclusterdata(
        np.c_[looks, 2 * attributes], reach, criterion="distance", method="average"
    )
    return [[images[k] for k in np.flatnonzero(people == person)] for person in np.unique(people)]
