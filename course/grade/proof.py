"""Has a worker run an assignment's own code, unless nothing that it read has changed since.

The result is a *proof*: what the tests give the model answers and an untouched notebook, and each
code cell as students get it. A release needs one, and the site only its `ReleasedCode`.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from course.grade.workers import start_workers
from course.model.assignment import Assignment
from course.model.cache import Cache
from course.release.proof import Proof, ReleasedCode, inputs_of_proof
from course.run.starting import ServerLink


def proof_cache(assignment: Assignment) -> Cache:
    """Returns the place where the assignment's last proof is kept."""
    root = assignment.course.root
    return Cache(root / "autograded" / f".{assignment.name}.proof", root)


def proof_of(assignment: Assignment) -> Proof:
    """Returns the assignment's proof. Raises CourseError if its code cannot be run at all.

    A cached proof that found faults is made anew. A fault may have been the machine's, such as a
    time limit that was reached.
    """
    cache = proof_cache(assignment)
    inputs = inputs_of_proof(assignment)
    if kept := cache.find(inputs):
        proof = Proof.model_validate(kept)
        if not proof.faults:
            return proof
    with start_workers(assignment, 1) as (worker,):
        proving = worker.ask("proof")
        cache.surroundings.find_providers()
        proof = proving.result()
        observed = worker.ask("observed").result()
    cache.keep(inputs, proof.model_dump(), observed)
    cache.drop_unused()
    return proof


def released_code_of(assignment: Assignment, cache: Cache) -> ReleasedCode:
    """Returns the code that a release would give now. Raises CourseError if it cannot be run.

    It comes from the last proof if that still holds. Otherwise a worker makes it, which is several
    times quicker than a new proof, and the `cache` keeps it.
    """
    inputs = inputs_of_proof(assignment)
    if kept := cache.find(inputs) or proof_cache(assignment).find(inputs):
        return ReleasedCode.model_validate(kept)
    with TemporaryDirectory(prefix="course-", ignore_cleanup_errors=True) as folder:
        # No student's process is needed, so the link leads to no fork server.
        link = ServerLink(Path(folder, "server").resolve())
        with start_workers(assignment, 1, [link]) as (worker,):
            making = worker.ask("released_code")
            cache.surroundings.find_providers()
            released_code = making.result()
            observed = worker.ask("observed").result()
    cache.keep(inputs, released_code.model_dump(), observed)
    return released_code
