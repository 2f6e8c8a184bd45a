from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, CommandParser

from timetable.services import tokens


class Command(BaseCommand):
    help = "Make a new API token for a user."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument("-r", "--reset", action="store_true", help="revoke their other tokens")
        parser.add_argument("--read-only", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        user = User.objects.filter(username=options["username"]).first()
        if user is None:
            raise CommandError(f"There is no user “{options['username']}”.")
        if options["reset"]:
            user.tokens.all().delete()
        try:
            _, secret = tokens.make_token(user, is_read_only=options["read_only"])
        except ValidationError as error:
            raise CommandError(error.messages[0]) from error
        self.stdout.write(f"Generated token {secret} for user {user}")
