"""Takes students' work from an LMS's download into `submitted/`, and gives it its times.

`course.lms` reads the download, and `batch.collect` is the way in. The files that a student handed
in at one time are an *upload* while they are in the download, and an *attempt* once stored.
"""
