"""Adds to a download of students' work what the LMS's gradebook file says about its senders.

This is the work of `course collect --roster`. The file can give full names, e-mail addresses,
times, which work is only a draft, and who has handed nothing in.
"""

from collections.abc import Iterable
from dataclasses import replace

from course.lms.archive import clean_lms_text
from course.lms.base import CollectRemark, Sender
from course.lms.download import Download
from course.lms.gradebook import LmsGradebook
from course.lms.matching import NO_ROW, RowMatching, match_rows
from course.lms.people import Person
from course.model.errors import CourseError


def apply_roster(download: Download, gradebook: LmsGradebook, with_drafts: bool) -> bool:
    """Adds the file's names and times to the download, and takes out drafts unless `with_drafts`.

    Returns False if the gradebook lists none of the senders. Raises CourseError if it should list
    them, or if it does not tell whether some work is a draft.
    """
    people = {lms_id: sender.person for lms_id, sender in download.senders.items()}
    group_rows = gradebook.group_rows(people)
    individuals = {lms_id: person for lms_id, person in people.items() if lms_id not in group_rows}
    matching = match_rows(gradebook, individuals)
    if not matching.owners and not group_rows:
        _refuse_if_ids_should_match(download, gradebook, matching)
        return False

    # Any member's row gives the time and status of a group's work.
    sender_rows = {lms_id: rows[0] for lms_id, rows in group_rows.items()}
    for row, lms_id in matching.owners.items():
        sender_rows[lms_id] = row
        _take_name_and_email(download.senders[lms_id], gradebook.people[row])
    if gradebook.lms != download.lms.name:
        # Another LMS's times and statuses are not about this work.
        return True

    if gradebook.has_submission_times:
        for lms_id, reason in matching.unmatched.items():
            remark = f"Collected, but with no time or status from {gradebook.path.name}. {reason}"
            download.remarks.append(CollectRemark(people[lms_id].name, remark))
    if not with_drafts:
        _check_statuses_are_known(gradebook, sender_rows.values())
    for lms_id, row in sender_rows.items():
        if gradebook.is_draft(row) and not with_drafts:
            _leave_out_draft(download, lms_id, is_group=lms_id in group_rows)
        else:
            _give_time_to_uploads(download.senders[lms_id], gradebook.submission_time(row))

    if gradebook.lists_whole_class and not group_rows:
        for listed in gradebook.people.values():
            if listed.lms_id.isdecimal() and listed.lms_id not in people:
                download.absent.append(listed)
    return True


def _refuse_if_ids_should_match(
    download: Download, gradebook: LmsGradebook, matching: RowMatching
) -> None:
    """Raises CourseError for a gradebook that fits nobody, if the LMS's two files share ids."""
    gradebook_class = download.lms.gradebook_class
    has_same_ids = gradebook_class is not None and bool(gradebook_class.id_heading)
    if not download.senders or not has_same_ids:
        return
    for reason in matching.unmatched.values():
        if reason != NO_ROW:
            raise CourseError(f"{gradebook.path.name} cannot be matched to the work. {reason}")
    raise CourseError(f"{gradebook.path.name} lists nobody who is in the download.")


def _take_name_and_email(sender: Sender, listed: Person) -> None:
    """Gives the sender the name and e-mail address that the gradebook lists, where it has them."""
    name = clean_lms_text(listed.name or sender.person.name)
    email = clean_lms_text(listed.email) or sender.person.email
    sender.person = replace(sender.person, name=name, email=email)


def _check_statuses_are_known(gradebook: LmsGradebook, rows: Iterable[int]) -> None:
    """Raises CourseError, which asks about the words, if one of the rows may be a draft."""
    unknown_words = {}
    for row in rows:
        word = gradebook.unknown_status_word(row)
        if word is not None:
            unknown_words[row] = word
    if unknown_words:
        first_row = gradebook.describe_row(min(unknown_words))
        question = gradebook.ask_about_words(list(unknown_words.values()))
        raise CourseError(
            f"Nothing was collected. {first_row}, has a status that cannot be read, "
            f"so the work may be a draft. To count drafts too, add --drafts.\n{question}"
        )


def _leave_out_draft(download: Download, lms_id: str, is_group: bool) -> None:
    """Takes a sender out of the download. A student then counts as having handed nothing in."""
    person = download.senders.pop(lms_id).person
    remark = "Left out. It is a draft that was not handed in. To count it, add --drafts."
    download.remarks.append(CollectRemark(person.name, remark))
    if not is_group:
        download.absent.append(person)


def _give_time_to_uploads(sender: Sender, time: str) -> None:
    """Gives each of the sender's uploads the gradebook's time, unless that is ""."""
    if time:
        for upload in sender.uploads.values():
            upload.take_time(clean_lms_text(time))
