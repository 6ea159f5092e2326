"""Lists the common errors of Python, NumPy, pandas and scikit-learn, each in a student's terms.

`errors.explain_error` looks an error up here, and adds where it happened.
"""

from typing import NamedTuple


class ErrorKind(NamedTuple):
    """Holds what a student is told about every error of one kind."""

    pattern: str  # a regular expression for "ErrorName: message"
    name: str
    advice: str


WRONG_ARGUMENTS = r"required (positional )?argument|takes .* arguments?|multiple values for"
# The first that fits is used.
ERROR_KINDS = [
    ErrorKind(
        r"for [&|]: .*'float'|ufunc 'bitwise_(and|or)'",
        "& or | on numbers",
        "Python works out `&` and `|` before a comparison, so each comparison needs brackets.",
    ),
    ErrorKind(
        r"matmul: Input operand \d does not have enough dimensions",
        "@ with a single number",
        "`@` needs an array on each side. To multiply by a single number, use `*`.",
    ),
    ErrorKind(
        r"truth value of (an (empty )?array|a Series|a DataFrame)",
        "An array where one yes or no is needed",
        "This step needs a single yes or no, but gets one for each entry.",
    ),
    ErrorKind(
        r"multiply sequence by non-int|unsupported operand|can only concatenate|bad operand type|"
        r"not supported between|ufunc .* not (supported|contain a loop)",
        "Types do not go together",
        "Python cannot do this operation on values of these types.",
    ),
    ErrorKind(
        r"indices must be|valid indices|must be of integer|cannot be interpreted as an integer|"
        r"only integer scalar arrays",
        "Not a whole number",
        "This step needs an integer, as a position, a size or a count, and gets something else.",
    ),
    ErrorKind(
        r"Cannot interpret '.*' as a data type",
        "Wrong kind of argument",
        "NumPy takes one of the arguments of this call for the type of the entries.",
    ),
    ErrorKind(
        r"(arrays|array) can be converted to Python scalars",
        "An array where one number is needed",
        "This step works on a single number, and gets several.",
    ),
    ErrorKind(
        r"AxisError|No axis named",
        "No such axis",
        "Axes are counted from 0, and this one is not there.",
    ),
    ErrorKind(
        r"Expected 2D array|must be at least two-dim|too many indices|invalid index to scalar|"
        r"Found array with dim|should be a 1d array|one-dimensional",
        "Wrong number of dimensions",
        "An array here has more or fewer axes than this step expects.",
    ),
    ErrorKind(
        r"broadcast|mismatch|not aligned|inconsistent numbers|same (first )?dimension|must match|"
        r"same (size|length)|must be square|cannot reshape|enough dimensions|Incompatible dim|"
        r"is expecting \d+ features|same number of dim|did not match|inhomogeneous|with a sequence",
        "Shapes do not fit",
        "The sizes of the arrays in this step do not go together.",
    ),
    ErrorKind(
        r"object is not callable",
        "Not a function",
        "Round brackets after a value call it, and this value is not a function.",
    ),
    ErrorKind(
        r"unsized object|has no len|not iterable|over a 0-d|not subscriptable|non-iterable",
        "Not a collection",
        "This step counts, indexes or goes through a value that is not a collection.",
    ),
    ErrorKind(
        r"does not support item assignment",
        "Entries cannot be set",
        "This step sets an entry of a value whose type does not allow that.",
    ),
    ErrorKind(
        r"values to unpack",
        "Wrong number of values",
        "This step has more or fewer names than there are values for them.",
    ),
    ErrorKind(
        WRONG_ARGUMENTS,
        "Wrong number of arguments",
        "This call has other arguments than the function takes.",
    ),
    ErrorKind(
        r"IndexError",
        "Index out of range",
        "There is no entry at that position. Positions are counted from 0.",
    ),
    ErrorKind(r"KeyError", "No such key", "This step looks up a key or label that is not there."),
    ErrorKind(r"ZeroDivisionError", "Divides by zero", "For this input, what you divide by is 0."),
    ErrorKind(
        r"Singular matrix",
        "Matrix has no inverse",
        "The matrix that you invert or solve with is singular for this input.",
    ),
    ErrorKind(
        r"Cannot cast ufunc",
        "Fractions in an integer array",
        "This step writes fractions into an array of integers, which cannot hold them.",
    ),
    ErrorKind(
        r"NotFittedError",
        "Model not fitted",
        "This model has not learned anything yet. It has to be fitted before it is used.",
    ),
    ErrorKind(
        r"InvalidParameterError",
        "Argument not allowed",
        "The function or model does not take that value. The error below names the argument.",
    ),
    ErrorKind(
        r"All the \d+ fits failed",
        "Model cannot be fitted",
        "Every fit failed, so a setting of the model or the form of its data is at fault.",
    ),
    ErrorKind(r"RecursionError", "Calls itself without end", "The function keeps calling itself."),
    ErrorKind(r"EOFError: nobody", "Asks for input", "Take the values from the arguments."),
]
