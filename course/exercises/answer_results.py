"""Stores what a wrong answer gave, and says whether another gave the same. Staff only.

The review pages use this to put the wrong answers of a class into groups.
"""

import json
from dataclasses import asdict, dataclass
from functools import lru_cache

from course.encoding import Decoder, Encoder, trusted_text
from course.exercises.remote import refer_to_record, resolve_record
from course.exercises.spec import Outcomes, Spec, Tolerance
from course.exercises.wrong_answers import are_same_parts
from course.model.digests import digest


def inputs_digest(spec: Spec) -> str:
    """Returns a digest that changes whenever the inputs of the spec do."""
    return digest([trusted_text(spec.cases)])[:16]


@dataclass(frozen=True)
class AnswerResults:
    """Holds what an answer gave for some inputs. Each list has an entry for each input."""

    inputs: str  # their digest
    tolerance: Tolerance
    outcomes: Outcomes
    error_names: list[str]

    def as_text(self) -> str:
        """Returns the results as the JSON text that `results_from` reads."""
        fields = [self.inputs, asdict(self.tolerance), self.outcomes, self.error_names]
        return json.dumps(Encoder(refer_to_record).encode(fields), separators=(",", ":"))

    def agree_with(self, other: "AnswerResults") -> bool:
        """Says whether the two are for the same inputs, and within the tolerance of each other."""
        if (self.inputs, self.error_names) != (other.inputs, other.error_names):
            return False
        pairs = zip(self.outcomes, other.outcomes, strict=True)
        return all(are_same_parts(mine, theirs, self.tolerance) for mine, theirs in pairs)


@lru_cache(maxsize=4096)
def results_from(text: str) -> AnswerResults:
    """Returns the results that `AnswerResults.as_text` wrote."""
    inputs, tolerance, outcomes, error_names = Decoder(resolve_record).decode(json.loads(text))
    return AnswerResults(inputs, Tolerance(**tolerance), outcomes, error_names)


def are_same_results(one: str, other: str) -> bool:
    """Says whether two encoded `AnswerResults` agree. An empty text agrees with none."""
    if not (one and other):
        return False
    return results_from(one).agree_with(results_from(other))
