"""Writes values of a staff-only module out as a module that holds none of its code."""

import json
from dataclasses import dataclass

from course.encoding import ByName, CannotEncode, Encoder
from course.exercises.spec import Spec, StoredSpec
from course.model.errors import CourseError

DECODING_MODULE = "course.encoding"


@dataclass(frozen=True)
class DataModule:
    """The text of a module, and the names of the modules that running it imports."""

    text: str
    imports: list[str]


def data_module(module: str, values: dict[str, object]) -> DataModule:
    """Returns a module that defines these values of the staff-only `module`.

    Raises CourseError for a value that needs that module's code.
    """
    by_name = ByName()
    encoder = Encoder(by_name.refer, as_digits=True)
    lines = [f"from {DECODING_MODULE} import from_trusted_text"]
    for name, value in values.items():
        fault = f"`{module}` is staff-only and `{name}` is not plain data."
        advice = "A function or class in it must be a top-level one of a public module."
        try:
            text = json.dumps(encoder.encode(value), separators=(",", ":"))
        except (CannotEncode, RecursionError):
            raise CourseError(f"{fault} {advice}") from None
        if module in by_name.modules:
            raise CourseError(f"{fault} {advice}")
        lines.append(f"{name} = from_trusted_text({text!r})")
    return DataModule("\n".join([*lines, ""]), sorted({DECODING_MODULE, *by_name.modules}))


def stored_self_checks(specs: list[Spec]) -> DataModule:
    """Returns a module that holds the self-checks of the exercises that a notebook declares."""
    by_name = ByName()
    lines = [f"from {StoredSpec.__module__} import StoredSpec", "STORED_SELF_CHECKS = {}"]
    for spec in specs:
        encoded = Encoder(by_name.refer, as_digits=True).encode(spec)
        stored = StoredSpec(spec.name, spec.position, json.dumps(encoded, separators=(",", ":")))
        lines.append(f"STORED_SELF_CHECKS[{spec.key!r}] = {stored!r}")
    return DataModule("\n".join([*lines, ""]), sorted(by_name.modules))
