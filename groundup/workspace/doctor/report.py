"""Run every check in turn, and print what each found."""

from collections.abc import Iterator
from contextlib import closing

from groundup.state.notices import notice
from groundup.state.processes import Worker
from groundup.workspace.doctor import jupyter, machine, models, packages, provider
from groundup.workspace.doctor.findings import Finding, note, problem
from groundup.workspace.doctor.redaction import redact
from groundup.workspace.doctor.worker import PATIENCE, Check, Unfinished, run_check

SPEED_PATIENCE = 900.0


def print_report(*, quick: bool = False, call: bool = False) -> int:
    """Print the report as it is made, and return the exit status: 1 if there is any problem."""
    problems: set[Finding] = set()
    print("Groundup doctor. This report is safe to paste: it leaves out keys and your home folder's name.\n")
    with closing(Worker()) as worker:
        for topic, finding in _examine(worker, quick, call):
            if finding in problems:  # one bad .env stops several checks
                finding = note("Not checked, because of a problem above.")
            print(redact(f"{finding.level:<9}{topic:<11}{finding.detail}"), flush=True)
            if finding.fix:
                label = "Fix: " if finding.level == "PROBLEM" else ""
                print(redact(f"{'':<20}{label}{finding.fix}"), flush=True)
            if finding.level == "PROBLEM":
                problems.add(finding)
    if problems:
        count = "1 problem" if len(problems) == 1 else f"{len(problems)} problems"
        print(f"\n{count}. Start with the first, which may cause others, then run this again.")
    else:
        print("\nNo problems: this machine is ready for the course.")
    return 1 if problems else 0


def _examine(worker: Worker, quick: bool, call: bool) -> Iterator[tuple[str, Finding]]:
    def run(
        topic: str, check: Check, *arguments: object, fix: str = "", child: Worker = worker, patience: float = PATIENCE
    ) -> list[tuple[str, Finding]]:
        try:
            findings = run_check(child, check, *arguments, patience=patience)
        except Unfinished as why:
            findings = [problem(f"The check did not finish ({why}).", fix or packages.reinstall_advice())]
        return [(topic, finding) for finding in findings]

    yield from (("Python", finding) for finding in machine.python())
    yield from (("Packages", finding) for finding in packages.examine(worker, quick))
    yield from run("Kernel", jupyter.kernel)
    yield from run("Widgets", jupyter.widgets)
    yield from run("Disk", machine.disk)
    yield from run("Memory", machine.memory)
    yield from run("Processor", machine.processor)
    with closing(Worker()) as fresh:  # the first has torch loaded, which could lend llama.cpp a missing library
        yield from run("Processor", machine.engine, child=fresh)
    yield from run("Settings", provider.settings)
    yield from run("Models", models.files)
    yield from run("Provider", provider.connection, call)
    if quick:
        yield "Speed", note("Not measured, and no model was loaded, because of --quick.")
        return
    notice("Running the models that are on disk. This can take a few minutes: --quick skips it.")
    yield from run("Embedder", models.embedder)
    advice = "Close other programs and try again, or use another model: see provider_setup.md."
    yield from run("Speed", models.speed, fix=advice, patience=SPEED_PATIENCE)
