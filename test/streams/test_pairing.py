from math import inf

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reid_ros.streams.pairing import Arrival, Pairing


def run(colors, depths):
    """Each image is (stamp, arrival, name).

    Returns {colour's name: (depth's name, when it came out)}.
    """
    pairing, paired = Pairing(), {}
    events = sorted(
        [(c[1], 0, c) for c in colors] + [(d[1], 1, d) for d in depths] + [(inf, 2, None)]
    )
    for time, kind, item in events:
        pairs = (
            pairing.due(inf)
            if item is None
            else (pairing.add_color, pairing.add_depth)[kind](Arrival(*item))
        )
        for color, depth in pairs:
            assert color.payload not in paired
            paired[color.payload] = (depth and depth.payload, time)
    return paired


def stream(rate, stamp=0.0, delay=0.0, count=40, skip=()):
    return [
        (0 if stamp is None else 100 + k / rate + stamp, k / rate + delay, k)
        for k in range(count)
        if k not in skip
    ]


@pytest.mark.parametrize("rate", [0.5, 3, 30])
@pytest.mark.parametrize("delay", [-0.01, 0.004])
@pytest.mark.parametrize("color_stamp", [None, 0.0, 0.005, -0.012, 7.0, -86_400.0 + 100_000])
def test_zero_skewed_and_offset_stamps_are_paired_without_waiting(rate, delay, color_stamp):
    paired = run(stream(rate, color_stamp), stream(rate, 0.0, delay))
    assert all(paired[k] == (k, k / rate + max(delay, 0)) for k in range(40))


def test_stamps_20_ms_apart_at_30_hz_take_a_neighbouring_depth():
    paired = run(stream(30), stream(30, 0.02, 0.02))
    assert all(abs(paired[k][0] - k) <= 1 for k in range(40))


def test_stamps_win_over_arrival():
    paired = run(stream(30), stream(30, 0.0, 0.11))
    assert [paired[k][0] for k in range(40)] == list(range(40))


@pytest.mark.parametrize("color_stamp", [None, 0.0])
def test_a_lost_depth_image_does_not_shift_the_rest(color_stamp):
    paired = run(stream(30, color_stamp), stream(30, 0.0, 0.003, skip={10}))
    assert paired[10][0] in (9, 11) and all(paired[k][0] == k for k in range(40) if k != 10)


def test_colour_goes_on_alone_when_depth_never_comes_or_stops():
    assert run(stream(30, count=60), [])[50] == (None, 50 / 30)
    assert run(stream(30, count=60), stream(30, count=10))[50] == (None, 50 / 30)


def test_after_a_pause_in_both_streams_colour_waits_for_its_depth():
    skip = range(10, 35)
    assert run(stream(30, None, skip=skip), stream(30, 0.0, 0.003, skip=skip))[35][0] == 35


def test_the_time_of_publication_pairs_unstamped_images_that_were_delayed_on_the_way():
    colors = [(0, k / 30 + 0.15, k, 50 + k / 30) for k in range(40)]
    depths = [(*image, 50.002 + image[2] / 30) for image in stream(30)]
    assert [depth for depth, _ in run(colors, depths).values()] == list(range(40))


def test_a_loop_does_not_stall():
    looped = [(100 + k % 20 / 30, k / 30, k) for k in range(60)]
    assert [depth for depth, _ in run(looped, looped).values()] == list(range(60))


times = st.lists(st.tuples(st.sampled_from([0, 5, 5.03, 9]), st.floats(0, 3)), max_size=30)


@given(times, times)
def test_every_colour_image_comes_out_once_and_in_order(colors, depths):
    colors = [(*image, k) for k, image in enumerate(colors)]
    order = list(run(colors, [(*image, k) for k, image in enumerate(depths)]))
    assert (
        sorted(order) == list(range(len(colors)))
        and (np.diff([colors[k][1] for k in order]) >= 0).all()
    )
