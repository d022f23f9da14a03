"""Every person's mean view in one matrix, so that a large gallery is searched with one product."""

import numpy as np

from reid_ros.appearance.views import Views


class Index:
    """One mean view for each person, in a matrix that can be searched at once."""

    def __init__(self) -> None:
        self._ids: list[int] = []
        self._rows: dict[int, int] = {}
        self._flat = np.zeros((0, 0), np.float32)
        self._weights = np.zeros((0, 0), np.float32)

    def put(self, person_id: int, mean: Views) -> None:
        flat = mean.flat()
        if person_id not in self._rows:
            if len(self._ids) == len(self._flat):
                rows = 2 * len(self._ids) + 16
                self._flat = np.resize(self._flat, (rows, flat.shape[1]))
                self._weights = np.resize(self._weights, (rows, mean.weights.shape[1]))
            self._rows[person_id] = len(self._ids)
            self._ids.append(person_id)
        self._flat[self._rows[person_id]] = flat[0]
        self._weights[self._rows[person_id]] = mean.weights[0]

    def remove(self, person_id: int) -> None:
        if person_id not in self._rows:
            return
        row = self._rows[person_id]
        last = len(self._ids) - 1
        self._ids[row] = self._ids[last]
        self._rows[self._ids[last]] = row
        self._flat[row] = self._flat[last]
        self._weights[row] = self._weights[last]
        self._flat[last] = 0
        del self._ids[last], self._rows[person_id]

    def nearest(self, mean: Views, count: int) -> list[int]:
        """The ids whose views are most like this one."""
        size = len(self._ids)
        scores = (
            self._flat[:size] @ mean.flat()[0] / (self._weights[:size] @ mean.weights[0] + 0.05)
        )
        return sorted(self._ids[row] for row in np.argpartition(scores, -count)[-count:])
