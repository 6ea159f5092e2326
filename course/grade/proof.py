"""Has a worker run an assignment's own code, unless nothing that it read has changed since.

The result is a *proof*: what the tests give the model answers and an untouched notebook, and each
code cell as students get it. A release and the site need one.
"""

from course.grade.workers import start_workers
from course.model.assignment import Assignment
from course.model.cache import Cache
from course.release.proof import Proof, inputs_of_proof


def proof_cache(assignment: Assignment) -> Cache:
    """Returns the place where the assignment's last proof is kept."""
    root = assignment.course.root
    return Cache(root / "autograded" / f".{assignment.name}.proof", root)


def proof_of(assignment: Assignment, try_faults_again: bool) -> Proof:
    """Returns the assignment's proof. Raises CourseError if its code cannot be run at all.

    With `try_faults_again`, a cached proof that found faults is made anew. A fault may have been
    the machine's, such as a time limit that was reached.
    """
    cache = proof_cache(assignment)
    inputs = inputs_of_proof(assignment)
    if kept := cache.find(inputs):
        proof = Proof.model_validate(kept)
        if not (proof.faults and try_faults_again):
            return proof
    with start_workers(assignment, 1) as (worker,):
        proving = worker.ask("proof")
        cache.surroundings.find_providers()
        proof = proving.result()
        observed = worker.ask("observed").result()
    cache.keep(inputs, proof.model_dump(), observed)
    cache.drop_unused()
    return proof
