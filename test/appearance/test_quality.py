from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reid_ros.appearance.quality import qualities
from reid_ros.camera.scene import Scene
from reid_ros.people.body import Body
from test.scenes import clip

SCENE = Scene(clip("red")[16])
CLEAR = Body(np.array([200.0, 80, 320, 400]), 0.9, distance=3.0)
bodies = st.builds(
    lambda x, y, width, height, score, distance: Body(
        np.array([x, y, x + width, y + height]), score, distance=distance
    ),
    *[st.floats(0, 300)] * 2,
    *[st.floats(4, 180)] * 2,
    st.floats(0.2, 1),
    st.floats(0.5, 8) | st.just(np.nan),
)


def test_a_view_is_worth_less_if_it_is_weak_small_cut_off_hidden_or_dark():
    assert qualities(SCENE, [CLEAR], 0.45) == pytest.approx([1])
    for poor in (
        [replace(CLEAR, score=0.3)],
        [replace(CLEAR, box=np.array([200.0, 80, 215, 120]))],
        [replace(CLEAR, box=np.array([0.0, 80, 40, 400]))],
        [CLEAR, replace(CLEAR, box=np.array([230.0, 60, 380, 470]), distance=2.0)],
    ):
        assert 0 < qualities(SCENE, poor, 0.45)[0] < 0.5
    assert qualities(Scene(replace(SCENE.frame, color=SCENE.frame.color // 64)), [CLEAR], 0.45) == [
        0
    ]


@given(st.lists(bodies, min_size=1, max_size=4), bodies)
def test_one_more_person_never_makes_a_view_better(some, another):
    before, after = qualities(SCENE, some, 0.45), qualities(SCENE, [*some, another], 0.45)
    assert (after >= 0).all() and (after[:-1] <= before + 1e-9).all() and (before <= 1).all()
