import pytest

from reid_ros.streams.clock import StreamClock


def flowing():
    clock = StreamClock()
    for k in range(5):
        clock.frame(1000 + k / 10, k / 10)
    return clock


def test_message_time_rules_while_frames_flow():
    clock = flowing()
    assert clock.idle(0.45) == 0
    assert clock.frame(1001.4, 0.5) == (pytest.approx(1.0), False)  # a bag at ten times real speed


@pytest.mark.parametrize("stamp", [3.0, 1000.5 + 86_400])
def test_a_jump_is_not_time_passing(stamp):
    assert flowing().frame(stamp, 0.5) == (pytest.approx(0.1), True)


def test_silence_is_counted_once():
    clock = flowing()
    assert clock.idle(5.4) + clock.idle(9.4) == pytest.approx(9)
    assert clock.frame(1010.4, 10.4) == (pytest.approx(1), False)


def test_a_paused_steady_clock_counts_nothing():
    clock = flowing()
    assert clock.idle(0.4) == 0 and clock.frame(1000.5, 0.5) == (pytest.approx(0.1), False)


def test_time_before_the_first_frame_counts_from_the_first_reading():
    clock = StreamClock()
    assert [clock.idle(5000), clock.idle(5002), clock.frame(77, 5002.1)] == [0, 2, (0, False)]
