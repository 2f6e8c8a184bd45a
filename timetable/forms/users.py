from django import forms

from timetable.models import Profile, Role


class UserForm(forms.ModelForm[Profile]):
    username = forms.CharField(widget=forms.TextInput({"autofocus": True}))
    password = forms.CharField(
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="They can change it on their account page. Empty leaves it as it is.",
    )
    role = forms.ChoiceField(choices=Role, widget=forms.RadioSelect)
    field_order = ["username", "password"]

    class Meta:
        model = Profile
        fields = ["role", "teacher"]
