"""Signing in, the first admin, and one's own password and API tokens."""

from typing import Any, cast

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from timetable.services import accounts, tokens
from timetable.services.roles import EVERYONE
from timetable.views.access import open_to
from timetable.views.refusals import telling_refusals


class Login(LoginView):
    template_name = "accounts/login.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(needs_setup=not User.objects.exists(), **context)


@login_not_required
@transaction.atomic
def setup(request: HttpRequest, key: str) -> HttpResponse:
    if not accounts.opens_setup(key):
        messages.error(request, "That link has been used, or has expired.")
        return redirect("login")
    admin = User(is_staff=True, is_superuser=True)
    form: UserCreationForm[User] = UserCreationForm(request.POST or None, instance=admin)
    if form.is_valid():
        auth.login(request, form.save(), "django.contrib.auth.backends.ModelBackend")
        return redirect("terms")
    return render(request, "accounts/setup.html", {"form": form})


@open_to(EVERYONE)
def account(request: HttpRequest) -> HttpResponse:
    form = PasswordChangeForm(cast(User, request.user), request.POST or None)
    if form.is_valid():
        auth.update_session_auth_hash(request, form.save())
        messages.success(request, "Changed your password.")
        return redirect("account")
    context = {"form": form, "tokens": tokens.revocable_by(request.user)}
    return render(request, "accounts/account.html", context)


@open_to(EVERYONE)
@require_POST
@never_cache
def new_token(request: HttpRequest) -> HttpResponse:
    with telling_refusals(request):
        name, is_read_only = request.POST.get("name", ""), "is_read_only" in request.POST
        _, secret = tokens.make_token(request.user, name.replace("\0", ""), is_read_only)
        return render(request, "accounts/token.html", {"token": secret})
    return redirect("account")


@open_to(EVERYONE)
@require_POST
def revoke_token(request: HttpRequest, key: int) -> HttpResponse:
    token = get_object_or_404(tokens.revocable_by(request.user), pk=key)
    messages.success(request, f"Revoked {token}.")
    token.delete()
    return redirect("account")
