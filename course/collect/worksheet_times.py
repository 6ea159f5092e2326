"""Works out which of a student's attempts is the latest, where the times come from a worksheet.

Moodle's download has the files but no times. Its worksheet, a separate file, has the time of each
student's last change. Either of the two may be older than one that was collected before. So a time
proves something only for the first files that are collected with it. Other files that come with
the same time are *disputed*: they may or may not be the latest, and a person is asked.

A time here is text: in ISO format, or in words that could not be read. A stored attempt has three:

- `lms_time` is the time that the LMS gave when its files first came.
- `listed_time` is the same, unless a later worksheet has listed those files with a newer time.
- `clock` is the time that counts for lateness. It is `lms_time`, unless staff have set another.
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
        # A choice by staff lapses when another attempt comes, so it notes how many there were.
        self.staff_have_chosen = any(one.chosen_among == len(attempts) for one in attempts)

        # These are the attempts that only a worksheet can put in order, the latest last. There are
        # none if the download has numbers or times of its own, even times that cannot be read.
        self.attempts_to_compare: list[Attempt] = []
        download_has_own_order = incoming.order or incoming.order_unknown
        if not download_has_own_order:
            self.attempts_to_compare = [
                one for one in attempts if one.lms == incoming.lms and not one.by_hand
            ]
        # This is the last of those that has a worksheet's time and is not disputed. It is the
        # latest work that we are sure of.
        self.last_undisputed: Attempt | None = None
        for attempt in self.attempts_to_compare:
            if attempt.listed_time and not attempt.is_disputed:
                self.last_undisputed = attempt

        is_time_used = any(
            self._has_this_time_or_later(attempt) for attempt in self.attempts_to_compare
        )
        self.is_new_time = bool(self.time) and not is_time_used
        self.proves_latest = self._proves_latest()

    def _has_this_time_or_later(self, attempt: Attempt) -> bool:
        """Tells whether the attempt has been collected with the incoming time, or a later one.

        Either way, the incoming time is no news.
        """
        has_this_time = self.time in (attempt.lms_time, attempt.listed_time)
        return has_this_time or is_known_to_be_after(attempt.listed_time, self.time)

    def _proves_latest(self) -> bool:
        """Tells whether the incoming files are shown to be the student's latest."""
        # There are three proofs.
        # 1. A new time comes with new files, or with those that are the last already.
        if self.is_new_time:
            is_last_already = (
                bool(self.attempts_to_compare) and self.same_files == self.attempts_to_compare[-1]
            )
            if self.same_files is None or is_last_already:
                return True
        if self.last_undisputed is None:
            return False
        # 2. A new time comes with earlier files, and is after that of the latest sure work. So the
        #    student has handed those files in again.
        if self.is_new_time:
            return is_known_to_be_after(self.time, self.last_undisputed.listed_time)
        # 3. The instructor settles a dispute by collecting once more the download that first came
        #    with this time.
        has_dispute = any(attempt.is_disputed for attempt in self.attempts_to_compare)
        if not has_dispute or self.staff_have_chosen:
            return False
        has_undisputed_files = self.same_files is self.last_undisputed
        return has_undisputed_files and self.time == self.last_undisputed.listed_time

    @property
    def is_return_to_earlier_files(self) -> bool:
        """Tells whether the student has handed in A, then B, and now A again.

        A is then stored as a new attempt, so that it goes after B.
        """
        if not self.proves_latest or self.same_files is None:
            return False
        if self.same_files is self.attempts_to_compare[-1]:
            return False
        # Attempts are numbered as they are collected. If these files were collected last, they may
        # only have been sorted too early, by the time in an old worksheet. That is no new attempt.
        return any(attempt.number > self.same_files.number for attempt in self.attempts_to_compare)

    @property
    def is_time_stale(self) -> bool:
        """Tells whether the incoming time belongs to an attempt that has other files.

        The worksheet may then be older than the download, so these files must not be given its
        time.
        """
        if not self.time or self.proves_latest:
            return False
        for attempt in self.attempts_to_compare:
            if attempt is self.same_files:
                continue
            if self.time == attempt.lms_time:
                return True
            # The clock differs from the LMS's time if staff have set it.
            if attempt.clock and self.time == attempt.clock.isoformat():
                return True
        return False

    def leaves_disputed(self, attempt: Attempt) -> bool:
        """Tells whether it stays unknown if the incoming files are the student's latest.

        `attempt` is the one that holds those files, whether it is new or was stored before.
        """
        if self.proves_latest or attempt.timed_by_staff:
            return False
        if self.is_new_time:
            # The student has changed something, but nothing shows that it led to these files.
            return bool(self.attempts_to_compare)
        rival = self.last_undisputed
        if rival is None or rival is attempt:
            return attempt.is_disputed

        # The rival's files are in several attempts if the student has gone back to them.
        first_of_rival = next(
            one for one in self.attempts_to_compare if one.digests == rival.digests
        )
        if self.time == rival.listed_time and self.time != first_of_rival.lms_time:
            # The rival's files existed before this time, which has now come with both sets of
            # files. Either could be the one that it belongs to.
            return True
        tells_nothing_new = self.same_files is not None and not self.time
        if self.same_files_had_time or tells_nothing_new:
            return attempt.is_disputed
        # There is no dispute if these files are plainly the older ones.
        return not is_known_to_be_after(first_of_rival.lms_time, attempt.lms_time)
