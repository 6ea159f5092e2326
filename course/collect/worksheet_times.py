"""Works out which of a student's attempts is the latest, where the times come from a worksheet.

Moodle's download has the files but no times. Its worksheet, a separate file, has the time of each
student's last change. Either of the two may be older than one that was collected before. So a time
proves something only for the first files that are collected with it. Other files that come with
the same time are *disputed*: they may or may not be the latest, and a person is asked.

A time here is text, as in `Attempt.lms_time`: in ISO format, or in words that could not be read.
"""

from course.model.attempts import Attempt, clock_in


def is_known_to_be_after(time: str, other: str) -> bool:
    """Tells whether both of the LMS's times can be read, and the first is the later."""
    clock = clock_in(time)
    other_clock = clock_in(other)
    if clock is None or other_clock is None:
        return False
    return clock.replace(tzinfo=None) > other_clock.replace(tzinfo=None)


class WorksheetEvidence:
    """Weighs one student's incoming files and worksheet time against what was collected before.

    `incoming` has the worksheet's time, if there is one. `attempts` are the student's stored
    attempts, the latest last, and `same_files` is the one of them that has the same files, if any.
    """

    def __init__(
        self, incoming: Attempt, same_files: Attempt | None, attempts: list[Attempt]
    ) -> None:
        self.time = incoming.lms_time
        self.same_files = same_files
        self.same_files_had_time = bool(same_files and same_files.lms_time)
        self.staff_have_chosen = any(one.chosen_among == len(attempts) for one in attempts)

        # These came from the same LMS, the latest last. They matter only where the download
        # itself does not give the order.
        self.comparable: list[Attempt] = []
        download_gives_order = incoming.order or incoming.order_unknown
        if not download_gives_order:
            self.comparable = [
                one for one in attempts if one.lms == incoming.lms and not one.by_hand
            ]
        # This is the last of those that has a worksheet's time and is not disputed.
        self.last_confirmed: Attempt | None = None
        for attempt in self.comparable:
            if attempt.listed_time and not attempt.is_disputed:
                self.last_confirmed = attempt

        is_time_used = any(self._has_this_time_or_later(attempt) for attempt in self.comparable)
        self.is_new_time = bool(self.time) and not is_time_used
        self.proves_latest = self._proves_latest()

    def _has_this_time_or_later(self, attempt: Attempt) -> bool:
        """Tells whether the attempt has been collected with the incoming time, or a later one."""
        has_this_time = self.time in (attempt.lms_time, attempt.listed_time)
        return has_this_time or is_known_to_be_after(attempt.listed_time, self.time)

    def _proves_latest(self) -> bool:
        """Tells whether the incoming files are shown to be the student's latest."""
        if self.is_new_time:
            is_last_already = bool(self.comparable) and self.same_files == self.comparable[-1]
            if self.same_files is None or is_last_already:
                return True
        if self.last_confirmed is None:
            return False
        if self.is_new_time:
            # The student has gone back to earlier files.
            return is_known_to_be_after(self.time, self.last_confirmed.listed_time)
        # The instructor can settle a dispute by collecting once more the download that first
        # came with this time.
        has_dispute = any(attempt.is_disputed for attempt in self.comparable)
        if not has_dispute or self.staff_have_chosen:
            return False
        has_confirmed_files = self.same_files is self.last_confirmed
        return has_confirmed_files and self.time == self.last_confirmed.listed_time

    @property
    def is_return_to_earlier_files(self) -> bool:
        """Tells whether files collected before now have to go after the work that followed."""
        if not self.proves_latest or self.same_files is None:
            return False
        if self.same_files is self.comparable[-1]:
            return False
        # If nothing has been collected since, the time that they had may be from an old worksheet.
        return any(attempt.number > self.same_files.number for attempt in self.comparable)

    @property
    def is_time_stale(self) -> bool:
        """Tells whether the time is that of other files, so the worksheet may be an old one."""
        if not self.time or self.proves_latest:
            return False
        for attempt in self.comparable:
            if attempt is self.same_files:
                continue
            if self.time == attempt.lms_time:
                return True
            # The clock differs from the LMS's time if staff have set it.
            if attempt.clock and self.time == attempt.clock.isoformat():
                return True
        return False

    def leaves_disputed(self, attempt: Attempt) -> bool:
        """Tells whether the attempt that has the incoming files may or may not be the latest."""
        if self.proves_latest or attempt.timed_by_staff:
            return False
        if self.is_new_time:
            return bool(self.comparable)
        confirmed = self.last_confirmed
        if confirmed is None or confirmed is attempt:
            return attempt.is_disputed

        # This is the attempt in which the confirmed files first came.
        original = next(one for one in self.comparable if one.digests == confirmed.digests)
        if self.time == confirmed.listed_time and self.time != original.lms_time:
            # Both sets of files are older than this time.
            return True
        tells_nothing_new = self.same_files is not None and not self.time
        if self.same_files_had_time or tells_nothing_new:
            return attempt.is_disputed
        return not is_known_to_be_after(original.lms_time, attempt.lms_time)
