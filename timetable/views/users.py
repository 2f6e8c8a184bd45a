"""The admins' pages of users."""

from functools import partial

from django.contrib import auth, messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from timetable.forms.base import showing_refusals
from timetable.forms.users import UserForm
from timetable.models import Role
from timetable.services import roles
from timetable.views.access import open_to
from timetable.views.deleting import confirm_deletion
from timetable.views.paging import page_of, query_of


@open_to(roles.ADMINS)
def user_list(request: HttpRequest) -> HttpResponse:
    query = query_of(request)
    users = User.objects.filter(username__icontains=query).select_related("profile")
    page = page_of(request, users.order_by("username"))
    rows = [(user, roles.role_of(user), roles.teacher_key(user)) for user in page]
    return render(request, "accounts/users.html", {"page": page, "rows": rows, "query": query})


@open_to(roles.ADMINS)
def edit_user(request: HttpRequest, key: int | None = None) -> HttpResponse:
    user = User() if key is None else get_object_or_404(User, pk=key)
    role = roles.role_of(user) if key else Role.PLANNER
    initial = {"username": user.username, "role": role, "teacher": roles.teacher_key(user)}
    form = UserForm(request.POST or None, initial=initial)
    if key is None:
        form.fields["password"].required = True
        form.fields["password"].help_text = "They can change it on their account page."
    if form.is_valid():
        with showing_refusals(form):
            roles.save_user(user, form.cleaned_data)
            if user == request.user:
                auth.update_session_auth_hash(request, user)
            messages.success(request, f"Saved {user}.")
            return redirect("users" if user != request.user or user.is_superuser else "terms")
    context = {"form": form, "key": key, "title": initial["username"] or "New user"}
    return render(request, "accounts/user.html", context)


@open_to(roles.ADMINS)
def delete_user(request: HttpRequest, key: int) -> HttpResponse:
    user = get_object_or_404(User, pk=key)
    delete = partial(roles.delete_user, user)
    return confirm_deletion(request, None, user.username, delete, reverse("users"))
