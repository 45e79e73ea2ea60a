"""Check one stage of a learner's program, and say what went wrong."""

import ast
import textwrap
from contextlib import suppress
from pathlib import Path

from groundup.checks.api import CheckFailed
from groundup.checks.feedback import show_pass
from groundup.checks.saved import ATTEMPTS, note_attempt, save_source
from groundup.exam.running import existing
from groundup.exam.stages import EVERY_STAGE, PREFIX, STAGES, Failed, Sitting
from groundup.exam.worker import FORBIDDEN
from groundup.models.request import digest
from groundup.state.errors import GroundupError, quiet_interrupt
from groundup.state.notices import live_text
from groundup.state.paths import course_folder

NOT_STARTED = "not started"
PASSED_BY = "passed by:"  # and a stage, in ATTEMPTS: the version that passed its last check, or None


def reference_program() -> Path:
    """Return the course's own agent.py."""
    return course_folder() / "solutions" / "agent.py"


def is_reference_program(data: bytes) -> bool:
    return data.split() == reference_program().read_bytes().split()


@quiet_interrupt()
def check_stage(file: str | Path, stage: str, *, optional: bool = False) -> None:
    """Run a program against a scripted model. A pass counts in your progress. A failure raises, unless `optional`."""
    if not isinstance(stage, str) or stage not in EVERY_STAGE:
        raise GroundupError(f"There is no stage called {repr(stage)[:60]}. The stages are: {', '.join(EVERY_STAGE)}.")
    path = existing(file)
    source = path.read_bytes()
    is_own = not is_reference_program(source)
    with live_text(f"Running {path.name}. The first run takes longer, since it loads the libraries."):
        fault = find_stage_fault(path, stage)
    if is_own and not (fault and (optional or fault.startswith(f"{stage}: {NOT_STARTED}"))):
        note_attempt(PREFIX + stage, failed=bool(fault))
        with suppress(GroundupError):  # the check's report matters more
            ATTEMPTS.put(PASSED_BY + stage, None if fault else _version(source))
    if fault and optional:
        print(fault)
        return
    if fault:
        raise CheckFailed(fault)
    if not is_own:
        print(f"{stage}: the stage passes. This is the course's file, so it does not count as yours.")
        return
    save_source(PREFIX + stage, None)
    versions = {each: ATTEMPTS.get(PASSED_BY + each) for each in STAGES}
    earlier = [each for each in STAGES if versions[each] not in (None, _version(source))]
    remark = f"Passed before the file last changed, and not checked since: {', '.join(earlier)}." if earlier else ""
    count = list(versions.values()).count(_version(source))
    show_pass(f"{stage}: the stage passes.", remark, f"{count} of {len(STAGES)} stages, for this version of the file.")


def _version(source: bytes) -> str:
    """Name a program by its code, so that a new comment does not undo its passes."""
    return digest(ast.dump(ast.parse(source)))


def find_stage_fault(file: Path, stage: str) -> str | None:
    """Return the report on the first run of a stage that goes wrong, or None."""
    if complaint := _read_only(file):
        return f"{stage}: {complaint}"
    run, about = None, ""
    try:
        for run, files, about in EVERY_STAGE[stage]():  # noqa: B007 (the report names the last)
            run.run(file, files)
            if run.finished.problem:
                raise Failed(f"{file.name} {run.finished.problem}")
            if run.printed_more():
                raise Failed(
                    'It printed more than the answer. Print only what follows "ANSWER:", or the refusal, and if you '
                    'like a line that begins "Source:". Print anything else with file=sys.stderr.'
                )
    except Failed as failure:
        heading = f"{stage}: a run failed. The run tests what happens when {about}."
        return "\n".join([heading, *(_rows(run) if run else []), str(failure)])
    return None


def _read_only(file: Path) -> str | None:
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError) as error:
        return f"Python cannot read {file.name}: {error}. Mend that, and save the file as UTF-8."
    if not tree.body:
        return f"{NOT_STARTED}. {file} is empty. Write in it, save it, and run this cell again."
    names = [alias.name for node in ast.walk(tree) if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module or "" for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    if used := next((name for name in names if name.partition(".")[0] in FORBIDDEN), None):
        return f"{file.name} imports {used}. It must stand alone, so write that part yourself."
    return None


def _rows(run: Sitting) -> list[str]:
    rows = [("question", run.question), *(("model", reply) for reply in run.replies[:4])]
    if len(run.replies) > 4:
        rows.append(("", f"and {len(run.replies) - 4} more replies"))
    rows.append(("printed", run.finished.output[:500] or "(nothing)"))
    return [f"  {label:<10}{textwrap.indent(text, ' ' * 12).lstrip()}" for label, text in rows]
