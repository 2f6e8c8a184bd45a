"""Endpoints for users, and for one's own tokens and password."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status, views, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from scheduler import limits
from timetable.api.plumbing import Strict, checked
from timetable.models import Role, Token
from timetable.services import roles, tokens


class UserSerializer(Strict):
    id = serializers.IntegerField(read_only=True)
    username = serializers.CharField()
    password = serializers.CharField(write_only=True, trim_whitespace=False)
    role = serializers.ChoiceField(Role.values)
    teacher = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=limits.NAME_LENGTH,
        help_text="For a teacher: their code, or their name if they have no code.",
    )

    def to_representation(self, user: User) -> dict[str, Any]:
        role, teacher = roles.role_of(user), roles.teacher_key(user)
        return {"id": user.pk, "username": user.username, "role": role, "teacher": teacher}

    def create(self, validated_data: dict[str, Any]) -> User:
        return self.update(User(), validated_data)

    def update(self, instance: User, validated_data: dict[str, Any]) -> User:
        return roles.save_user(instance, validated_data)


class Users(viewsets.ModelViewSet[User]):
    """For admins."""

    queryset = User.objects.select_related("profile").order_by("id")
    serializer_class = UserSerializer
    roles = roles.ADMINS

    def perform_destroy(self, instance: User) -> None:
        roles.delete_user(instance)


class TokenSerializer(Strict, serializers.ModelSerializer[Token]):
    user: Any = serializers.StringRelatedField()
    secret = serializers.CharField(read_only=True, allow_null=True, help_text="Given only once.")

    class Meta:
        model = Token
        fields = ["id", "user", "name", "is_read_only", "created_at", "secret"]


class Tokens(
    mixins.CreateModelMixin, mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[Token]
):
    """One's own; for an admin, everybody's. Deleting one revokes it."""

    queryset = Token.objects.none()
    serializer_class = TokenSerializer
    roles = roles.EVERYONE

    def get_queryset(self) -> QuerySet[Token]:
        return tokens.revocable_by(self.request.user)

    def perform_create(self, serializer: Any) -> None:
        serializer.instance, secret = tokens.make_token(
            self.request.user, **serializer.validated_data
        )
        serializer.instance.secret = secret


class PasswordSerializer(Strict):
    old_password = serializers.CharField(trim_whitespace=False)
    password = serializers.CharField(trim_whitespace=False)


class Password(views.APIView):
    roles = roles.EVERYONE

    @extend_schema(request=PasswordSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Change one's own password."""
        given = checked(PasswordSerializer, request.data)
        user = User.objects.get(pk=request.user.pk or 0)
        if not user.check_password(given.pop("old_password")):
            raise serializers.ValidationError({"old_password": ["That is not your password."]})
        roles.save_user(user, given)
        return Response(status=status.HTTP_204_NO_CONTENT)
