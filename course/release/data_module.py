"""Writes Python modules that hold only data, so that students get values without our code."""

import json
from dataclasses import dataclass

from course.encoding import ByName, CannotEncode, Encoder
from course.exercises.spec import Spec, StoredSpec
from course.model.errors import CourseError

DECODING_MODULE = "course.encoding"


@dataclass(frozen=True)
class DataModule:
    """Holds the text of a module, and the names of the modules that running it imports."""

    text: str
    imports: list[str]


def _encoded(value: object, references: ByName) -> str:
    """Returns the value as JSON. A function or class goes by name, and `references` notes it."""
    encoder = Encoder(references.refer, as_digits=True)
    return json.dumps(encoder.encode(value), separators=(",", ":"))


def data_module(module: str, values: dict[str, object]) -> DataModule:
    """Returns a module that defines these values of the staff-only `module`, given by name.

    Raises CourseError for a value that needs that module's code.
    """
    references = ByName()
    text = f"from {DECODING_MODULE} import from_trusted_text\n"
    for name, value in values.items():
        refusal = (
            f"`{module}` is staff-only and `{name}` is not plain data. "
            "A function or class in it must be a top-level one of a public module."
        )
        try:
            encoded = _encoded(value, references)
        except (CannotEncode, RecursionError):
            raise CourseError(refusal) from None
        if module in references.modules:
            raise CourseError(refusal)
        text += f"{name} = from_trusted_text({encoded!r})\n"
    return DataModule(text, imports=sorted({DECODING_MODULE, *references.modules}))


def stored_self_checks(specs: list[Spec]) -> DataModule:
    """Returns a module that holds the self-checks of the exercises that a notebook declares.

    Each stays encoded until it is used, since it may name a function that a later cell defines.
    """
    references = ByName()
    text = f"from {StoredSpec.__module__} import StoredSpec\n"
    text += "STORED_SELF_CHECKS = {}\n"
    for spec in specs:
        stored = StoredSpec(spec.name, spec.position, _encoded(spec, references))
        text += f"STORED_SELF_CHECKS[{spec.key!r}] = {stored!r}\n"
    return DataModule(text, imports=sorted(references.modules))
