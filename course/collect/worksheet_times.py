"""Which of a student's downloads is the latest, where the times come from a separate worksheet.

Either the download or the worksheet may be an old one. So a time proves something only for the
first files that are collected with it, and other files that come with it are disputed.
"""

from course.model.attempts import Attempt, clock_in


def is_after(time: str, other: str) -> bool:
    """Tells whether one of the LMS's times is known to be later than the other."""
    clock = clock_in(time)
    other_clock = clock_in(other)
    if clock is None or other_clock is None:
        return False
    return clock.replace(tzinfo=None) > other_clock.replace(tzinfo=None)


class Listing:
    """A download's files with a worksheet's time, weighed against what was collected before.

    `new` has the time, if there is one. `known` is the attempt that has the same files, if any.
    """

    def __init__(self, new: Attempt, known: Attempt | None, attempts: list[Attempt]) -> None:
        self.time = new.lms_time
        self.known = known
        self.had_time = bool(known and known.lms_time)
        self.is_chosen = any(one.chosen_among == len(attempts) for one in attempts)
        self.peers = []  # what came from the same LMS, the latest last
        if not (new.order or new.order_unknown):  # else the download has its own times
            self.peers = [one for one in attempts if one.lms == new.lms and not one.by_hand]
        listed = [one for one in self.peers if one.listed_time and not one.is_disputed]
        self.newest = listed[-1] if listed else None
        self.is_new_time = bool(self.time) and not any(map(self._has_seen_time, self.peers))
        self.is_latest = self._is_latest()

    def _has_seen_time(self, attempt: Attempt) -> bool:
        is_same = self.time in (attempt.lms_time, attempt.listed_time)
        return is_same or is_after(attempt.listed_time, self.time)

    def _is_latest(self) -> bool:
        if self.is_new_time and (self.known is None or self.known in self.peers[-1:]):
            return True
        if self.newest is None:
            return False
        if self.is_new_time:  # the student has gone back to earlier files
            return is_after(self.time, self.newest.listed_time)
        # Collecting the download that first had this time again answers the question.
        is_asked = any(one.is_disputed for one in self.peers) and not self.is_chosen
        return is_asked and self.known is self.newest and self.time == self.newest.listed_time

    @property
    def is_sent_again(self) -> bool:
        """Whether files that were collected before have to go after the work that followed them."""
        if not self.is_latest or self.known is None or self.known is self.peers[-1]:
            return False
        # If nothing has been collected since, the time that they had may be from an old worksheet.
        return any(one.number > self.known.number for one in self.peers)

    @property
    def is_stale(self) -> bool:
        """Whether the time is that of other files, so that the worksheet may be an older one."""
        others = [one for one in self.peers if one is not self.known]
        times = {one.lms_time for one in others}
        times.update(one.clock.isoformat() for one in others if one.clock)
        return bool(self.time) and self.time in times and not self.is_latest

    def disputes(self, attempt: Attempt) -> bool:
        """Tells whether the attempt with these files may or may not be the latest."""
        if self.is_latest or attempt.timed_by_staff:
            return False
        if self.is_new_time:
            return bool(self.peers)
        if self.newest is None or self.newest is attempt:
            return attempt.is_disputed
        first = next(one for one in self.peers if one.digests == self.newest.digests)
        if self.time == self.newest.listed_time and self.time != first.lms_time:
            return True  # both sets of files are older than this time
        if self.had_time or (self.known and not self.time):
            return attempt.is_disputed
        return not is_after(first.lms_time, attempt.lms_time)
