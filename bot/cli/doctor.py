"""`dietchat doctor`."""

from dataclasses import asdict
from typing import Annotated

import typer

from bot.cli.output import print_json

_COLOURS = {"ok": "green", "warning": "yellow", "fault": "red"}


def doctor(as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False) -> None:
    """Check the settings, your files, the stores and each provider, and say what to fix. It changes nothing.

    Example: dietchat doctor
    """
    from bot.operations.doctor.examination import examine

    findings = []
    for check, finding in examine():
        findings.append({"check": check, **asdict(finding)})
        if not as_json:
            status = typer.style(f"{finding.status:<8}", _COLOURS[finding.status])
            typer.echo(f"{status} {check:<14} {finding.message}")
            if finding.fix:
                typer.echo(f"{'':<23} -> {finding.fix}")
    statuses = [finding["status"] for finding in findings]
    faults = statuses.count("fault")
    if as_json:
        print_json({"version": 1, "ok": not faults, "findings": findings})
    else:
        typer.echo(f"\nFaults: {faults}. Warnings: {statuses.count('warning')}.", err=bool(faults))
    if faults:
        raise typer.Exit(1)
