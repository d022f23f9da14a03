"""Wall and steady clocks that a test sets, in place of the machine's."""

from reid_ros.gallery import calendar

DAY = 86_400
MONTH = 30 * DAY


class Clocks:
    def __init__(self, patch):
        self.true = 1.9e9
        self.error = 0.0
        patch.setattr(calendar, "time", self)

    def time(self):
        return self.true + self.error

    def monotonic(self):
        return self.true

    def set(self, wall):
        self.error = wall - self.true
