from scheduler.rules import catalogue
from scheduler.rules.kind import KINDS, Covers, Kind, Wording
from scheduler.rules.rule import Rule, standard_rules

__all__ = ["KINDS", "Covers", "Kind", "Rule", "Wording", "catalogue", "standard_rules"]
