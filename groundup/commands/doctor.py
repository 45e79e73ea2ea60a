"""`groundup doctor`."""

import argparse

from groundup.commands import Commands


def register(commands: Commands) -> None:
    doctor = commands.add_parser(
        "doctor",
        help="check that this machine is ready, and say how to fix what is not",
        epilog="The report holds no key. Nothing is downloaded. The exit status is 1 if there is a problem.",
    )
    doctor.add_argument("--quick", action="store_true", help="load no model, and so measure no speed")
    doctor.add_argument("--call", action="store_true", help="send a provider one short request, even if it is paid")
    doctor.set_defaults(run=_doctor)


def _doctor(options: argparse.Namespace) -> int:
    from groundup.workspace.doctor.report import print_report

    return print_report(quick=options.quick, call=options.call)
