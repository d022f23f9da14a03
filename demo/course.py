"""A minute's walk for a robot to follow, and the judging of how it does."""

from dataclasses import dataclass, field

import numpy as np

from demo.world import CAST, Figure, Pose, World, distances_to_walls
from reid_ros.camera.frame import Frame

RATE = 10  # frames a second
TURNING = 4.0  # radians a second, of a person
WAITS_BEYOND = 3.0  # metres: the operator lets the robot catch up
CLOSE = 0.6  # metres, to which the operator once comes back
ROBOT_RADIUS = 0.2
ELBOW_ROOM = 0.35  # metres between two people's axes
ROUTE = [
    (3, -2), (6, -2), (6, 1.5), (4, 1.8), (4, 0), (6, 0), (10.5, 0),
    (11, -2.3), (14, -2.3), (14, 2),
]  # fmt: skip
# What happens at which waypoint.
CROSSINGS = (1, 4, 8)
LOOK_ALIKES = (2, 7)
COMES_BACK = 6


@dataclass
class Walker(Figure):
    """Goes through waypoints."""

    speed: float = 1.0
    route: list[np.ndarray] = field(default_factory=list)

    def face(self, place: np.ndarray) -> None:
        """Turns a frame's worth towards it."""
        x, y = place - self.place
        turn = (np.arctan2(y, x) - self.heading + np.pi) % (2 * np.pi) - np.pi
        self.heading += float(np.clip(turn, -TURNING / RATE, TURNING / RATE))

    def step_towards(self, place: np.ndarray) -> bool:
        """Whether they have arrived."""
        gap = float(np.linalg.norm(place - self.place))
        step = min(self.speed / RATE, gap)
        if gap:
            self.face(place)
        self.place = place if step == gap else self.place + (place - self.place) * step / gap
        self.walked += step
        return step == gap

    def step(self) -> None:
        if self.route and self.step_towards(self.route[0]):
            self.route.pop(0)

    def make_way_for(self, place: np.ndarray) -> None:
        """Two people cannot stand in one place."""
        gap = float(np.linalg.norm(self.place - place))
        if 0 < gap < ELBOW_ROOM:
            self.place = place + (self.place - place) * ELBOW_ROOM / gap


class Course:
    """Turns, a doorway, crossings, a look-alike and close range. The seed varies them all."""

    def __init__(self, seed: int) -> None:
        rng = np.random.default_rng(seed)
        self._rng = rng
        self._world = World(rng)
        self.time = 0.0
        self.robot = Pose(np.array([0.9, -2.0]), 0.0)
        route = [np.array(point) + rng.normal(0, 0.15, 2) * (point[1] != 0) for point in ROUTE]
        who = int(rng.integers(CAST))
        self.operator = Walker(route[0], np.pi, who, speed=rng.uniform(0.6, 0.8), route=route[1:])
        self._others: list[Walker] = []
        self._reached = 0
        self._stands_until = 2.5
        self._clock = 0.0  # since the start, which waits for the robot
        self._coming_back = False
        self._wrong = 0.0
        self.longest_wrong = 0.0  # seconds for which the target was someone else
        self._on_operator = False

    def frame(self) -> Frame:
        """What the robot sees now."""
        return self._world.frame(1000 + self.time, self.robot, [self.operator, *self._others])

    def judge(self, position: tuple[float, float, float] | None) -> None:
        """Takes the target's position in the camera's frame, or None if it is not in view."""
        self._on_operator = False
        wrong = False
        if position and np.isfinite(position).all():
            place = (
                self.robot.place + position[0] * self.robot.right + position[2] * self.robot.ahead
            )
            gaps = [np.linalg.norm(each.place - place) for each in (self.operator, *self._others)]
            self._on_operator = bool(np.argmin(gaps) == 0)
            wrong = not self._on_operator
        self._wrong = self._wrong + 1 / RATE if wrong else 0.0
        self.longest_wrong = max(self.longest_wrong, self._wrong)

    @property
    def behind_operator(self) -> bool:
        """Whether the robot is with them, and knows it."""
        return self._on_operator and self._gap < 2.0

    @property
    def _gap(self) -> float:
        return float(np.linalg.norm(self.operator.place - self.robot.place))

    def step(self, speed: float, turn: float) -> None:
        """Moves the robot as it is told, unless a wall is in its way, and everyone else."""
        self.time += 1 / RATE
        self._clock += 1 / RATE
        robot = self.robot
        robot.heading += turn / RATE
        if distances_to_walls(robot.place, robot.ahead[None])[0][0] > ROBOT_RADIUS:
            robot.place = robot.place + robot.ahead * speed / RATE
        self._move_operator()
        for other in self._others:
            other.step()
            other.make_way_for(self.operator.place)
        self._others = [other for other in self._others if other.route]

    def _move_operator(self) -> None:
        operator = self.operator
        if self._coming_back:
            operator.step_towards(self.robot.place)
            self._coming_back = self._gap > CLOSE + operator.speed / RATE / 2
            self._stands_until = self._clock + 2
        elif self._clock > self._stands_until and self._gap < WAITS_BEYOND:
            operator.step()
            if self._reached < (reached := len(ROUTE) - 1 - len(operator.route)):
                self._reached = reached
                self._at_waypoint(reached)

    def _at_waypoint(self, number: int) -> None:
        rng = self._rng
        operator = self.operator
        if number in CROSSINGS:
            self._stands_until = self._clock + rng.uniform(1, 2.5)
            strangers = [who for who in range(CAST) if who // 2 != operator.who // 2]
            self._cross(int(rng.choice(strangers)))
        if number in LOOK_ALIKES:
            self._stands_until = self._clock + rng.uniform(1.5, 3)
            self._cross(operator.who ^ 1)
        self._coming_back = number == COMES_BACK

    def _cross(self, who: int) -> None:
        """Someone walks between the two, and then on ahead, as if to lead the robot away."""
        rng = self._rng
        operator = self.operator
        side = rng.choice([-1, 1]) * operator.right
        middle = operator.place - operator.ahead * rng.uniform(0.45, 0.7)
        # Half of them stop in the way, and hide the operator for a while.
        pause = [middle] * round(RATE * rng.choice([0.1, rng.uniform(1, 2.5)]))
        route = [
            *pause,
            middle + 0.8 * side,
            middle + 1.2 * side + 1.3 * operator.ahead,
            middle + 4 * side,
        ]
        speed = rng.uniform(0.8, 1.3)
        self._others.append(
            Walker(middle - 1.8 * side, operator.heading, who, speed=speed, route=route)
        )
