"""What learning management systems (LMSs) write and read. Nothing here knows what is stored.

Each LMS is one file, with a subclass of `base.Lms` for its download and, if it imports grades,
one of `sheet.Sheet` for its gradebook file. `systems.SYSTEMS` lists them.
"""
