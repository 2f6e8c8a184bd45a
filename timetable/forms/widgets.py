"""Fields and widgets that several forms use."""

from typing import Any

from django import forms
from django.core.validators import MaxLengthValidator
from django.forms.renderers import TemplatesSetting
from django.urls import reverse

from scheduler import limits
from timetable.models import Term
from timetable.services.wording import labels, of_term


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class Picker(forms.Widget):
    """What is chosen, and a box that searches for more. Its cost does not grow with the term."""

    template_name = "forms/picker.html"

    def __init__(self, term: Term, covers: str, many: bool = True) -> None:
        super().__init__()
        self.term, self.covers, self.many = term, covers, many

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        return data.getlist(name) if self.many else data.get(name)

    def value_omitted_from_data(self, data: Any, files: Any, name: str) -> bool:
        return False

    def use_required_attribute(self, initial: Any) -> bool:
        return False  # the box itself is empty once something is chosen

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        given = map(str, value if isinstance(value, list | tuple) else [value])
        keys = [int(key) for key in given if key.isdecimal() and len(key) < 19]
        names = labels(self.covers, pk__in=keys, **of_term(self.covers, self.term)) if keys else {}
        return super().get_context(name, None, attrs) | {
            "chosen": [(key, names[key]) for key in keys if key in names],
            "url": reverse("choices", args=[self.term.pk, self.covers]),
            "many": self.many,
        }


class KeysField(forms.Field):
    """Keys in the order in which they were picked. The services check that they are the term's."""

    def __init__(self, term: Term, covers: str, **options: Any) -> None:
        super().__init__(required=False, widget=Picker(term, covers), **options)

    def to_python(self, value: Any) -> list[int]:
        key = forms.IntegerField(min_value=0, max_value=2**63 - 1)
        return list(dict.fromkeys(map(key.clean, value or ())))


class WeeksInput(forms.TextInput):
    """Weeks that are typed, or picked on a strip."""

    template_name = "forms/weeks.html"

    def __init__(self, term: Term) -> None:
        super().__init__()
        self.term = term

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        strip = {"count": self.term.weeks, "url": reverse("weeks", args=[self.term.pk])}
        return super().get_context(name, value, attrs) | strip


class Suggesting(forms.TextInput):
    """A text box that offers what has been typed elsewhere."""

    template_name = "forms/suggesting.html"

    def __init__(self, suggestions: Any) -> None:
        super().__init__()
        self.suggestions = suggestions

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        context = super().get_context(name, value, {**(attrs or {}), "list": f"{name}-suggestions"})
        return {**context, "suggestions": self.suggestions}


class WordsField(forms.Field):
    """A list of words, typed with commas between them."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, **options)

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[str]:
        word = forms.CharField(max_length=limits.NAME_LENGTH, required=False)
        words = map(word.clean, (value or "").replace(";", ",").split(","))
        return list(dict.fromkeys(filter(None, words)))


class LinesField(forms.Field):
    """A list of names, a line each."""

    def __init__(self, most: int, **options: Any) -> None:
        super().__init__(required=False, widget=forms.Textarea({"rows": 3}), **options)
        self.validators.append(MaxLengthValidator(most, f"There can be at most {most}."))

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[str]:
        name = forms.CharField(max_length=limits.NAME_LENGTH, strip=False)
        return [name.clean(line) for line in (value or "").splitlines() if line.strip()]
