"""Presets: named lists of ordinary rules that a term starts with."""

from scheduler.presets.application import apply_preset, get_applied_preset
from scheduler.presets.definitions import PRESET_NAMES, PresetName
from scheduler.presets.detection import detect_preset

__all__ = ["PRESET_NAMES", "PresetName", "apply_preset", "detect_preset", "get_applied_preset"]
