"""Has a worker run an assignment's own code, unless nothing that it read has changed since."""

from course.grade.workers import start_workers
from course.model.assignment import Assignment
from course.model.cache import Cache
from course.release.proof import Proof, inputs_of_proof


def proof_cache(assignment: Assignment) -> Cache:
    """Returns the place where the assignment's last proof is kept."""
    root = assignment.course.root
    return Cache(root / "autograded" / f".{assignment.name}.proof", root)


def proof_of(assignment: Assignment, try_faults_again: bool) -> Proof:
    """Returns what running the code shows. Raises CourseError if it cannot be run at all.

    A fault may be the machine's, such as a limit that was reached, so it is worth trying again.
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
