"""Defines the `[grading]` section of `course.toml`, and counts the processors to grade with."""

import os
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

SECONDS_IN_A_DAY = 86_400
Size = Annotated[int, Field(gt=0, le=10**12)]  # so many MB still fit the system's 63 bits


class Limits(BaseModel):
    """Holds the limits on student code. The comments in `course.toml` explain each."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    confine: bool = True
    seconds: float = Field(default=10.0, gt=0, le=SECONDS_IN_A_DAY)
    memory_mb: Size = 512
    output_characters: Size = 10_000
    value_mb: Size = 16
    scratch_mb: Size = 100
    notebook_mb: Size = 25


def cores() -> int:
    """Returns how many processors this process may use."""
    if hasattr(os, "sched_getaffinity"):  # macOS and Windows lack it
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
