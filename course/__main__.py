"""Lets `python -m course` do what the `course` command does."""

from course.cli import main

if __name__ == "__main__":
    main()
