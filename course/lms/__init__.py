"""Reads and writes the files of learning management systems (LMSs), and knows nothing of storage.

An LMS gives the instructor two kinds of file. A *download* is a zip or folder of the students'
work. Its *gradebook* is a CSV file, from which we make the *upload* of grades. In this package,
that word never means nbgrader's database.

Each LMS has one module, with a subclass of `base.Lms` for its download and, if it imports grades,
a subclass of `gradebook.LmsGradebook`. `systems.SYSTEMS` lists them.
"""
