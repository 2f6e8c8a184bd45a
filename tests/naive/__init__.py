"""A second evaluator, written for plainness: it walks every real week of a Problem.

It shares no measuring code with the engine. Groups must form trees, with no shared subgroup.
"""

from tests.naive.evaluator import evaluate

__all__ = ["evaluate"]
