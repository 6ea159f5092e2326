"""Plain data as JSON. Decoding builds numbers, text, containers and arrays, and runs nothing."""

import base64
import json
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import IO, Any

import numpy as np

ARRAY_KINDS = "biufcSUmM"
LONGEST_AXIS = 10**8  # an empty array can claim any length
COLLECTIONS: dict[str, type] = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}


def send_line(writer: IO[bytes], message: object) -> None:
    """Writes a message as one line of JSON."""
    writer.write(json.dumps(message).encode() + b"\n")
    writer.flush()


def encode(value: Any, refer: Callable[[Any], Any]) -> Any:
    """`refer` gives a reference to anything that is not plain data, or refuses it."""
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in ARRAY_KINDS:
        array = np.asarray(value)
        data = base64.b64encode(array.tobytes()).decode()
        return ["array", array.dtype.str, array.shape, data, isinstance(value, np.generic)]
    if isinstance(value, np.ndarray) and value.dtype.kind == "O":
        return ["objects", value.shape, [encode(item, refer) for item in value.flat]]
    if isinstance(value, int) and value.bit_length() > 64:
        return ["int", hex(value)]
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, dict) and "__builtins__" not in value:  # a namespace is too large to copy
        return ["dict", [[encode(k, refer), encode(v, refer)] for k, v in value.items()]]
    # A named tuple stays where it is, and keeps its fields.
    if type(value) in COLLECTIONS.values():
        return [type(value).__name__, [encode(item, refer) for item in value]]
    match value:
        case complex():
            return ["complex", value.real, value.imag]
        case bytes():
            return ["bytes", base64.b64encode(value).decode()]
        case range():
            return ["range", value.start, value.stop, value.step]
        case slice():
            return ["slice", encode((value.start, value.stop, value.step), refer)]
        case Fraction():
            return ["fraction", encode(value.as_integer_ratio(), refer)]
        case Decimal():
            return ["decimal", str(value)]
    return ["object", refer(value)]


def decode(data: Any, resolve: Callable[[Any], Any]) -> Any:
    """Undoes `encode`; `resolve` is given the references that `refer` gave. Raises ValueError."""
    match data:
        case None | bool() | int() | float() | str():
            return data
        case ["array", str(dtype), list(shape), str(raw), bool(is_scalar)] if (
            np.dtype(dtype).kind in ARRAY_KINDS and max(shape, default=0) <= LONGEST_AXIS
        ):
            content = bytearray(base64.b64decode(raw))
            if content:
                array = np.frombuffer(content, dtype)
            else:  # an empty array, or the scalar ""
                array = np.zeros(1 if is_scalar else 0, dtype)
            return array[0] if is_scalar else array.reshape(shape)
        case ["objects", list(shape), list(items)] if max(shape, default=0) <= LONGEST_AXIS:
            return np.fromiter((decode(item, resolve) for item in items), object).reshape(shape)
        case ["int", str(digits)]:
            return int(digits, 16)
        case ["dict", list(pairs)]:
            return {decode(key, resolve): decode(value, resolve) for key, value in pairs}
        case [str(name), list(items)] if name in COLLECTIONS:
            return COLLECTIONS[name](decode(item, resolve) for item in items)
        case ["complex", real, imaginary]:
            return complex(real, imaginary)
        case ["bytes", str(raw)]:
            return base64.b64decode(raw)
        case ["range", start, stop, step] if len(range(start, stop, step)) <= LONGEST_AXIS:
            return range(start, stop, step)
        case ["slice", bounds]:
            return slice(*decode(bounds, resolve))
        case ["fraction", ratio]:
            numerator, denominator = decode(ratio, resolve)
            return Fraction(numerator, denominator)
        case ["decimal", str(digits)]:
            return Decimal(digits)
        case ["object", reference]:
            return resolve(reference)
    raise ValueError("not plain data")
