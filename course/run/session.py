"""Keeps one notebook's state in a student process, and brings it back after a hang or a crash.

A *step* is one cell of a rebuilt notebook. When a statement *stops* the process, by a hang or a
crash, a new process repeats the earlier steps and skips that statement.
"""

import base64
from dataclasses import dataclass, field
from typing import Any

from course.model.files import valid_text
from course.model.recorder import Observed
from course.rebuild.notebook import Step
from course.records import Note, Output
from course.run.launcher import Launcher
from course.run.messages import Obstacle, Reply, Sign
from course.run.process import Stopped, StudentProcess

STOPS_PER_CELL = 3  # after so many, the whole cell is skipped
ADDED_CELL_LIMITS = 6  # all the cells a student added may take this many time limits together
GUARDED_LIMITS = 3  # the guard slows code down, so it gets this many time limits
RESTART_SHARE = 0.05  # of a time limit: what a crash is taken to cost
PNG = b"\x89PNG\r\n\x1a\n"


def is_png(picture: str) -> bool:
    """Says whether this text is a PNG file in base64."""
    try:
        return base64.b64decode(picture, validate=True).startswith(PNG)
    except ValueError:
        return False


@dataclass(frozen=True)
class Guarding:
    """Holds the arguments for the `Guard` that keeps a student's code from tampering with tests."""

    packages: list[str]  # the libraries to watch
    usual: list[Sign] | None  # what the model answers do too; None in their own run
    directions: dict[str, dict[str, Any]]  # what the guard is told before a cell, by its name


@dataclass
class Session:
    """Runs steps one after another in processes from `launcher`. The caller closes it."""

    launcher: Launcher
    guarding: Guarding | None = None
    records_reads: bool = False  # the process is asked which files it reads
    notes: list[Note] = field(default_factory=list)
    missing_modules: set[str] = field(default_factory=set)  # for lack of which the code raised
    observed: Observed = field(default_factory=Observed)
    obstacles: list[Obstacle] = field(default_factory=list)
    history: list[Step] = field(default_factory=list)  # the steps that a new process repeats
    # This says why each statement that stopped the process did so, by step and statement number.
    stops: dict[Step, dict[int, str]] = field(default_factory=dict)
    skipped_steps: set[Step] = field(default_factory=set)  # no part of these is run any more
    silent: set[Step] = field(default_factory=set)  # those known to show nothing
    seconds: dict[Step, float] = field(default_factory=dict)  # what each step has cost
    disturbed: bool = False  # something outside the grader has killed a process
    process: StudentProcess | None = None

    def __post_init__(self) -> None:
        if self.guarding:
            limits = self.launcher.limits
            longer = limits.model_copy(update={"seconds": GUARDED_LIMITS * limits.seconds})
            self.launcher = self.launcher.with_limits(longer)

    def close(self) -> None:
        """Ends the process. The next step would start another, and repeat the earlier steps."""
        if self.process:
            self.process.close()
        self.process = None

    def start_over(self) -> None:
        """Forgets the steps so far, and their files. Statements known to stop it stay skipped."""
        self.close()
        self.history.clear()

    def again(self, guarding: Guarding | None = None) -> "Session":
        """Returns a new session, which skips the statements known to stop this one."""
        stops = {step: dict(reasons) for step, reasons in self.stops.items()}
        return Session(self.launcher, guarding, stops=stops, skipped_steps=set(self.skipped_steps))

    def check_undisturbed(self) -> None:
        """Raises RuntimeError if the results cannot be trusted, through no fault of the code."""
        if self.disturbed or not self.launcher.alive:
            raise RuntimeError("something outside the grader killed one of its processes")

    def take_obstacles(self) -> list[Obstacle]:
        """Returns the obstacles that the code has met since the last call."""
        obstacles = self.obstacles
        self.obstacles = []
        return obstacles

    def request(self, process: StudentProcess, action: str, *arguments: object) -> Reply:
        """Calls a method of the process's `Host`, and notes what the code loaded, lacked and met.

        Raises Stopped.
        """
        try:
            reply = process.request(action, *arguments)
        except Stopped:
            self.disturbed |= process.killed_from_outside()
            self.close()
            raise
        self.observed.packages.update(reply.packages)
        self.observed.looked_for.update(reply.looked_for)
        if self.records_reads:
            self.observed.files = reply.files | self.observed.files
        for error in reply.errors:
            if error.module:
                self.missing_modules.add(valid_text(error.module))
        for obstacle in reply.obstacles:
            if self.launcher.limits.confine or obstacle.kind != "confinement":
                self.obstacles.append(obstacle)
        return reply

    def send(self, process: StudentProcess, step: Step, with_pictures: bool) -> Reply:
        """Has the process run one step. Raises Stopped."""
        skipped = list(self.stops.get(step, ()))
        directions = {}
        if self.guarding and step.cell:
            directions = self.guarding.directions.get(step.cell.name, {})
        if step.cell and step.is_test:  # `step.source` lacks the hidden part
            return self.request(process, "run_test", step.cell.source, skipped, directions)
        source = step.source
        if not step.is_students:  # the fork server has unpacked a set-up cell's modules already
            source = self.launcher.without_loader.get(source, source)
        arguments = source, skipped, step.is_students, with_pictures, directions
        return self.request(process, "run_cell", *arguments)

    def try_step(self, process: StudentProcess, step: Step, with_pictures: bool) -> Reply | Stopped:
        """Runs a step. If the process stops, the statement at fault is skipped from then on."""
        if step in self.skipped_steps:
            return Reply()
        process.start_clock()
        try:
            reply = self.send(process, step, with_pictures)
        except Stopped as stop:
            stops = self.stops.setdefault(step, {})
            if process.last_statement in stops or len(stops) + 1 == STOPS_PER_CELL:
                self.skipped_steps.add(step)
            stops[process.last_statement] = str(stop)
            self.note_stop(step, stop)
            share = 1 if stop.kind is TimeoutError else RESTART_SHARE
            self.seconds[step] = self.seconds.get(step, 0) + self.launcher.limits.seconds * share
            return stop
        if step not in self.seconds:
            self.seconds[step] = process.seconds_used
        return reply

    def note_stop(self, step: Step, stop: Stopped) -> None:
        """Tells staff that the process hung, crashed or outgrew a limit during this step."""
        if not step.cell:
            text = f"Code in a cell that the student added {stop}."
            self.notes.append(Note(kind="limit", text=text, original=[step.source]))
            return
        code = f"code in cell '{step.cell.name}'"
        what = "while it was being tested, the code" if step.is_test else code
        text = f"{step.cell.exercise}: {what} {stop}."
        self.notes.append(Note(kind="limit", text=text, cell=step.cell.name))

    def running(self) -> StudentProcess:
        """Returns the process, which is started and brought up to the last step if need be."""
        while self.process is None:
            process = self.launcher.launch()
            self.process = process
            known = len(self.obstacles)
            if self.records_reads:
                self.request(process, "note_files", str(self.launcher.workspace))
            if self.guarding:
                self.request(process, "start_guard", self.guarding.packages, self.guarding.usual)
            for step in self.history:
                if isinstance(self.try_step(process, step, with_pictures=False), Stopped):
                    break
            del self.obstacles[known:]  # those were met the first time too
        return self.process

    def run(self, step: Step, with_pictures: bool = False) -> Output:
        """Runs a cell that is no test, and returns what it shows."""
        is_new_added_cell = step.cell is None and step not in self.seconds
        while True:  # after each stop, the cell runs again without the statement at fault
            if is_new_added_cell and self.added_cells_are_out_of_time():
                self.skipped_steps.add(step)
            reply = self.try_step(self.running(), step, with_pictures)
            if isinstance(reply, Reply):
                break
        self.history.append(step)
        errors = [f"This cell {reason}." for reason in self.stops.get(step, {}).values()]
        errors += map(str, reply.errors)
        if not (errors or reply.printed or reply.drew):
            self.silent.add(step)
        room = self.launcher.limits.output_characters + 100
        return Output(
            text=valid_text(reply.printed[:room]),
            error=valid_text("\n".join(dict.fromkeys(errors))[:room]),
            images=list(filter(is_png, reply.pictures)),
        )

    def test(self, step: Step) -> Reply | Stopped:
        """Runs an ordinary test, once. What it did before a stop is still there for later steps."""
        reply = self.try_step(self.running(), step, with_pictures=False)
        self.history.append(step)
        return reply

    def added_cells_are_out_of_time(self) -> bool:
        """Says whether the added cells have used up their time, which is then noted."""
        allowed = ADDED_CELL_LIMITS * self.launcher.limits.seconds
        if sum(spent for step, spent in self.seconds.items() if not step.cell) < allowed:
            return False
        text = f"The student's added cells took over {allowed:g} seconds; later ones were not run."
        self.notes.append(Note(kind="doubt", text=text))
        return True
