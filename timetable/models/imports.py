"""What imports remember."""

from django.db import models

from scheduler import limits
from timetable.models.terms import Term


class ColumnMapping(models.Model):
    """What a user has said that headers mean, in any table that has just these headers."""

    layout = models.CharField(max_length=64, unique=True)
    columns = models.JSONField()

    def __str__(self) -> str:
        return self.layout


class ImportOptions(models.Model):
    """The options and answers of a term's imports, as fields of the engine's `sheets.Options`."""

    term = models.OneToOneField(Term, models.CASCADE, related_name="import_options")
    values = models.JSONField()

    def __str__(self) -> str:
        return f"Import options of {self.term}"


class Spelling(models.Model):
    """A name in a term's sheets that a user has said to be another."""

    term = models.ForeignKey(Term, models.CASCADE, related_name="spellings")
    kind = models.CharField(max_length=limits.NAME_LENGTH)  # teachers and so on
    written = models.CharField(max_length=limits.NAME_LENGTH)
    meant = models.CharField(max_length=limits.NAME_LENGTH)

    def __str__(self) -> str:
        return f"{self.written}: {self.meant}"
