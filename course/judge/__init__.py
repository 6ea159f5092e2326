"""Test cells run here, in the grader, and reach student code only through stand-ins."""
