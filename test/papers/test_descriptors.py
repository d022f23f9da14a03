"""Each of the papers' descriptors against a small example worked out by hand."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reid_ros.appearance.views import Crop, Views, cosine
from reid_ros.papers.bhattacharyya import bhattacharyya
from reid_ros.papers.derbel import shape, texture
from reid_ros.papers.derbel.features import FEATURES, grey_world, prepared
from reid_ros.papers.derbel.regional import inter, intra, regional_distance
from reid_ros.papers.derbel.spatiogram import spatiogram, spatiogram_distance
from reid_ros.papers.mogelmose.body_histograms import BodyHistograms

ALL = np.ones((128, 48), bool)


def dressed(top, legs):
    image = np.empty((128, 48, 3), np.uint8)
    image[:68], image[68:] = top, legs
    return image


def test_equation_6_bhattacharyya():
    distances = bhattacharyya(
        np.array([[2, 2, 0]]), np.array([[1, 1, 0], [0, 0, 7], [9, 0, 0], [0, 0, 0]])
    )
    assert distances[0] == pytest.approx([0, 1, (1 - 0.5**0.5) ** 0.5, 1])


@pytest.mark.parametrize(("space", "size"), [("rgb", 120), ("hs", 80), ("xz", 80)])
def test_body_histograms_have_the_papers_sizes(space, size):
    assert BodyHistograms(space).describe([Crop(dressed(9, 200))]).parts.shape == (1, 1, size)


def test_body_histograms_take_the_masked_upper_and_lower_body():
    image, mask = dressed((255, 0, 130), (13, 26, 0)), ALL.copy()
    image[:, :10], mask[:, :10] = 77, False
    histogram = BodyHistograms("rgb").describe([Crop(image, mask)]).flat()[0]
    assert np.flatnonzero(histogram).tolist() == [19, 20, 50, 61, 82, 100] and histogram.sum() == 6


def test_equation_4_mean_histogram():
    assert BodyHistograms("hs").mean(
        Views.whole(np.array([[1, 0, 3], [0, 1, 4]]))
    ).flat().tolist() == [[0.5, 0.5, 3.5]]


def test_grey_world():
    image = dressed((100, 50, 20), (100, 50, 20))
    assert (grey_world(image) == 110).all() and grey_world(image, np.array([110, 55, 220]))[
        0, 0
    ].tolist() == [
        100,
        100,
        10,
    ]


def test_equation_1_regional_similarity():
    a, b = (
        np.array([[[1, 0], [1, 0], [0, 1], [0, 1]]]),
        np.array([[[1, 0], [1, 0], [1, 0], [1, 0]]]),
    )
    assert intra(a)[0] == pytest.approx([0.5, 0, 0, 0, 0, 0.5]) and inter(a, b)[
        0, 0
    ] == pytest.approx([0.5, 0.5, 0, 0])
    # The inter vector's deviation is 1/4; the intra difference is 1/3 twice and -1/6 four times.
    assert regional_distance(a, b)[0, 0] == pytest.approx(0.5 / 4 + 0.5 * (1 / 18) ** 0.5)
    assert regional_distance(a, a)[0, 0] == 0
    assert regional_distance(b, 1 - b)[0, 0] == 0.5


def test_a_spatiogram_tells_where_colours_are():
    image = np.repeat([[0], [255]], 64, 0).astype(np.uint8)[..., None].repeat(48, 1).repeat(3, 2)
    a, b = (spatiogram(each, ALL, "rgb", 2)[None] for each in (image, image[::-1]))
    # Two Gaussians of variance 1/12, a distance of 1 apart, overlap by exp(-1 / (8/12)).
    assert spatiogram_distance(a, b)[0, 0] == pytest.approx((1 - np.exp(-1.5)) ** 0.5, abs=1e-3)


def test_cooccurrence_of_a_small_image():
    image = np.array([[0, 255], [0, 255]], np.uint8)[..., None].repeat(3, 2)
    assert texture.cooccurrence(image, np.ones((2, 2), bool), 2) == pytest.approx(
        [1 / 6, 1 / 3, 1 / 3, 1 / 6]
    )


def test_filter_banks_see_stripes_and_not_plain_cloth():
    assert texture.schmid_kernel(2, 1)[15, 17] == pytest.approx(-np.exp(-0.5))
    stripes = dressed(0, 0) + np.uint8(200) * (np.arange(128) % 8 < 4)[:, None, None]
    for bank in ("gabor", "schmid"):
        plain, striped = (
            texture.filter_histograms(i, ALL, bank, 8).reshape(-1, 8)
            for i in (dressed(90, 90), stripes)
        )
        assert plain[:, 0].sum() == pytest.approx(1) and striped[:, 0].sum() < 0.6


def test_moments_of_a_plain_shape():
    assert shape.zernike_moments(dressed(255, 255), ALL) == pytest.approx([1] + [0] * 24, abs=0.03)
    # For a filled rectangle the first Hu moment is (w² + h²) / 12wh.
    assert shape.hu_moments(dressed(255, 255), ALL)[0] == pytest.approx(
        (48**2 + 128**2) / (12 * 48 * 128), rel=1e-3
    )


def test_hog_of_a_horizontal_edge_is_vertical():
    assert shape.hog(dressed(0, 200), ALL, 4).reshape(4, 9).sum(0).argmax() == 4


@given(st.sampled_from(list(FEATURES)), st.integers(0, 99))
def test_every_distance_is_symmetric_bounded_and_zero_for_identical_images(name, seed):
    rng = np.random.default_rng(seed)
    crops = [
        Crop(dressed(*rng.integers(0, 200, (2, 3))) + rng.integers(0, 50, (128, 48, 3), np.uint8))
        for _ in range(3)
    ]
    rows = FEATURES[name].of(prepared(crops))
    distances = FEATURES[name].distance(rows, rows)
    assert np.allclose(distances, distances.T, atol=2e-3) and np.diag(distances).max() < 2e-3
    assert ((distances >= 0) & (distances <= 1)).all()


def test_only_the_parts_that_both_views_show_are_compared():
    whole = Views(np.array([[[1.0, 0], [0, 1]]]), np.array([[0.8, 0.6]]))
    torso = Views(np.array([[[1.0, 0], [0, -1]]]), np.array([[0.8, 0]]))
    legs = Views(whole.parts, np.array([[0, 0.6]]))
    assert cosine(whole, torso)[0, 0] > 0.97 and cosine(legs, torso)[0, 0] == 0
