"""Takes from the objects of pandas, SciPy, Matplotlib and scikit-learn what tells them apart.

`reading` uses this to put results into a standard form. No library is loaded for the purpose: one
that made a result has been loaded already.
"""

import contextlib
import inspect
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

OUTPUT_METHODS = {
    "predict": "predictions",
    "predict_proba": "probabilities",
    "decision_function": "scores",
    "transform": "transformed",
}
# These say how a fit went, or what the table of features was called, and not what was learned.
NOT_LEARNED = ("n_iter_", "t_", "dual_gap_", "refit_time_", "feature_names_in_")
STORED_ROWS = ("_fit_X", "_y")  # all that a nearest-neighbours model learns
NO_EFFECT = ("n_jobs", "verbose", "memory", "copy", "copy_X")
MOST_NEW_ROWS = 60
WEIGHT_WITHIN = 0.371  # it is irregular, so that no new row lies just halfway between two old ones
WEIGHT_BEYOND = -0.171


def is_library_instance(value: Any, module: str, name: str) -> bool:
    """Says whether the value is of the class `module.name`, without importing that module."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def simplified(value: Any) -> Any:
    """Returns a value of a more usual type that means the same, or else this very value."""
    pandas = sys.modules.get("pandas")
    if pandas and (value is pandas.NA or value is pandas.NaT):
        return np.nan
    if is_library_instance(value, "pandas", "Timestamp"):
        return value.to_pydatetime(warn=False)
    if is_library_instance(value, "pandas", "Timedelta"):
        return value.to_pytimedelta()
    if is_library_instance(value, "pandas", "Period"):
        return str(value)
    if is_library_instance(value, "pandas", "Interval"):
        return value.left, value.right, value.closed
    if is_library_instance(value, "pandas", "Index"):
        return list(value)
    if is_library_instance(value, "pandas.api.extensions", "ExtensionArray"):
        return list(value)
    if is_library_instance(value, "scipy.sparse", "sparray"):
        return value.toarray()
    if is_library_instance(value, "scipy.sparse", "spmatrix"):
        return value.toarray()
    if is_library_instance(value, "matplotlib.figure", "Figure"):
        return value.axes[0] if len(value.axes) == 1 else value.axes
    return value


def is_model(value: Any) -> bool:
    """Says whether the value is a scikit-learn estimator."""
    return is_library_instance(value, "sklearn.base", "BaseEstimator")


def is_fitted(model: Any) -> bool:
    """Says whether the model is ready to predict or transform."""
    try:
        sys.modules["sklearn.utils.validation"].check_is_fitted(model)
    except (TypeError, ValueError):
        return False
    return True


def models_among(value: Any) -> list[Any]:
    """Returns the models in one of a model's settings, such as a Pipeline's steps."""
    if is_model(value):
        return [value]
    models = []
    if isinstance(value, list | tuple):
        for item in value:
            models += models_among(item)
    return models


def inner_models(model: Any) -> list[Any]:
    """Returns the models that this one is built from. Only in a Pipeline does their order count."""
    inner = models_among(list(model.get_params(deep=False).values()))
    if is_library_instance(model, "sklearn.pipeline", "Pipeline"):
        return inner
    return sorted(inner, key=model_kind)


def model_kind(model: Any) -> str:
    """Returns the model's class with those inside it, as in "Pipeline(StandardScaler, Ridge)"."""
    inner = ", ".join(map(model_kind, inner_models(model)))
    return f"{type(model).__name__}({inner})" if inner else type(model).__name__


def with_inner_models(model: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yields the model and each one inside it, each with a prefix for its attributes' names."""
    yield prefix, model
    for position, inner in enumerate(inner_models(model)):
        yield from with_inner_models(inner, f"{prefix}{type(inner).__name__}[{position}].")


def columns_by_step(transformers: list[tuple]) -> dict[str, set]:
    """Returns which columns each kind of step of a ColumnTransformer gets, as settings."""
    settings: dict[str, set] = {}
    for _, step, columns in transformers:
        kind = model_kind(step) if is_model(step) else step  # or a word such as "drop"
        known = settings.setdefault(f"columns of {kind}", set())
        if isinstance(columns, str):
            known.add(columns)
        elif isinstance(columns, list):
            known.update(columns)
        else:  # such as a slice, or a function that picks them
            known.add(str(setting_of(columns)))
    return settings


def non_default_settings(model: Any) -> dict[str, Any]:
    """Returns the settings that differ from the defaults, which depend on the library's version."""
    defaults = inspect.signature(type(model).__init__).parameters
    settings: dict[str, Any] = {}
    for name, value in model.get_params(deep=False).items():
        if name == "transformers":
            settings |= columns_by_step(value)
        if name in NO_EFFECT or models_among(value):
            continue
        default = defaults[name].default if name in defaults else None
        is_same_number = isinstance(value, int | float) and value == default
        if not is_same_number and repr(value) != repr(default):
            settings[name] = setting_of(value)
    return settings


def setting_of(value: Any) -> Any:
    """Returns a setting as it is if it is data. A function or an object goes by its name."""
    if value is None or isinstance(value, int | float | str | list | tuple | dict | np.ndarray):
        return value
    if type(value).__repr__ is object.__repr__:  # which holds an address
        return type(value).__name__
    return getattr(value, "__name__", repr(value))


def learned_values(model: Any) -> dict[str, Any]:
    """Returns the numbers that fitting has left in the model."""
    learned = {}
    for name, value in vars(model).items():
        is_public = name.endswith("_") and not name.startswith("_") and name not in NOT_LEARNED
        if (is_public or name in STORED_ROWS) and isinstance(value, np.ndarray | float):
            learned[name] = value
    if hasattr(model, "tree_"):
        learned["rows"] = model.tree_.n_node_samples[0]
    return learned


def outputs_for(model: Any, table: Any) -> dict[str, Any]:
    """Returns what each of the model's methods gives for a table. It is empty if they refuse it."""
    outputs = {}
    for method, name in OUTPUT_METHODS.items():
        with contextlib.suppress(Exception):  # most arguments are no table of features
            output = getattr(model, method)(table)
            outputs[name] = output.to_numpy() if hasattr(output, "iloc") else output
    return outputs


def new_rows(table: Any, weight: float) -> Any:
    """Returns rows like the table's that are not in it, since very different models agree on those.

    Each mixes two old rows, and gives one of them this `weight`.
    """
    generator = np.random.RandomState(0)

    def new_column(column: Any) -> np.ndarray:
        values = np.asarray(column)
        one, other = values[generator.randint(len(values), size=(2, MOST_NEW_ROWS))]
        may_be_categories = values.dtype.kind != "f" or (values == values.round()).all()
        if may_be_categories:
            return one
        return weight * one + (1 - weight) * other

    if is_library_instance(table, "pandas", "DataFrame"):
        return type(table)({name: new_column(column) for name, column in table.items()})
    if np.ndim(table) == 2:
        return np.column_stack([new_column(column) for column in np.transpose(table)])
    return new_column(table) if np.ndim(table) == 1 else table


def new_outputs_for(model: Any, table: Any) -> dict[str, Any]:
    """Returns what the model gives for new rows among the table's, and a little beyond them."""
    outputs = outputs_for(model, new_rows(table, WEIGHT_WITHIN))
    for name, output in outputs_for(model, new_rows(table, WEIGHT_BEYOND)).items():
        outputs[f"{name} beyond"] = output
    return outputs


def with_fitted_columns(model: Any, table: Any) -> Any:
    """Returns just the columns that the model was fitted on, if this DataFrame has them all."""
    features = list(getattr(model, "feature_names_in_", ()))
    if not features or not is_library_instance(table, "pandas", "DataFrame"):
        return table
    return table[features] if set(features) <= set(table.columns) else table


def model_fields(model: Any, arguments: tuple) -> dict[str, dict[str, Any]]:
    """Returns what a model is compared by, as the fields of a `reading.Model`.

    The model is tried on the first of the `arguments` that it accepts as a table of features.
    """
    settings = {}
    learned = {}
    for prefix, part in with_inner_models(model):
        for name, value in non_default_settings(part).items():
            settings[prefix + name] = value
        for name, value in learned_values(part).items():
            learned[prefix + name] = value

    outputs: dict[str, Any] = {}
    new_outputs: dict[str, Any] = {}
    for argument in arguments:
        table = with_fitted_columns(model, argument)
        outputs = outputs_for(model, table)
        if outputs:
            new_outputs = new_outputs_for(model, table)
            break
    return {
        "settings": settings,
        "learned": learned,
        "outputs": outputs,
        "new_outputs": new_outputs,
    }
