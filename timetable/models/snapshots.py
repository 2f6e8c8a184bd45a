from django.db import models

from timetable.models.terms import Term


class Basis(models.Model):
    """A term's Problem without its rules, which change far more often than the rest."""

    term = models.ForeignKey(Term, models.CASCADE, related_name="bases")
    digest = models.CharField(max_length=64)
    content = models.TextField()  # in the JSON file format; its ids are database keys

    def __str__(self) -> str:
        return self.digest


class Snapshot(models.Model):
    """A term's Problem, frozen when a run was queued, so that no later edit changes a result."""

    term = models.ForeignKey(Term, models.CASCADE, related_name="snapshots")
    digest = models.CharField(max_length=64)  # of both the basis and the rules
    basis = models.ForeignKey(Basis, models.CASCADE, related_name="snapshots")
    rules = models.TextField()  # as a list in the JSON file format

    def __str__(self) -> str:
        return self.digest


class CurrentSnapshot(models.Model):
    """The snapshot that equals a term's data. A change to more than the rules removes this row."""

    term = models.OneToOneField(Term, models.CASCADE, primary_key=True, related_name="+")
    snapshot = models.ForeignKey(Snapshot, models.CASCADE, related_name="current")
    has_same_rules = models.BooleanField(default=True)  # if not, only its basis is current

    def __str__(self) -> str:
        return str(self.snapshot)
