"""Gives the number of every format that `course` stores. Any module may import this one.

A stored file carries its format's number, so that an older version of `course` refuses a file that
it would misread. The older formats are opened by `course.store.migrations`, and `tests/stored/` has
a sample of each.
"""

from typing import Final

GRADEBOOK_FORMAT: Final = 3  # our own tables in gradebook.db
RECEIPT_FORMAT: Final = 2  # every .receipt.json in submitted/
GROUPS_FORMAT: Final = 1  # submitted/<assignment>.groups.json
EXTENSIONS_FORMAT: Final = 1  # submitted/<assignment>.extensions.json
RUN_FORMAT: Final = 1  # autograded/<student>/<assignment>/.runs/<digest>.jsonl
RESULT_FORMAT: Final = 1  # autograded/<student>/<assignment>/result.json
MISTAKES_FORMAT: Final = 1  # source/.<assignment>.mistakes.json
SLIDES_FORMAT: Final = 1  # source/.<assignment>.slides.json
UPDATE_FORMAT: Final = 1  # .course-update.json
VERSION_FILE_FORMAT: Final = 1  # .course-version.json

# The file release/.<assignment>.prose is a bare list of digests. It is format 1, and does not say.
