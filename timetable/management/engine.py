import sys

from django.core.management import BaseCommand

from scheduler import cli


class EngineCommand(BaseCommand):
    """Puts one of the engine's commands into Django's list and help."""

    def run_from_argv(self, argv: list[str]) -> None:
        sys.exit(cli.main(argv[1:], argv[0]))

    def print_help(self, prog_name: str, subcommand: str) -> None:
        self.run_from_argv([prog_name, subcommand, "--help"])
