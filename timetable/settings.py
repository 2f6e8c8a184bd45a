"""Settings come from the environment. With none, everything lives in one data folder."""

import os
import secrets
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import django_stubs_ext
import environ
import platformdirs

django_stubs_ext.monkeypatch()  # lets Django's classes take type arguments

env = environ.Env()
PACKAGE = Path(__file__).resolve().parent
DATA_DIR = Path(
    env.str("TERMWEAVE_DATA_DIR", "") or platformdirs.user_data_dir("termweave", appauthor=False)
).resolve()
os.environ["TERMWEAVE_DATA_DIR"] = str(DATA_DIR)  # the worker starts in another folder
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)


def _private(name: str) -> Path:
    """A file in the data folder that only its owner can read."""
    with suppress(FileExistsError):
        (DATA_DIR / name).touch(mode=0o600, exist_ok=False)
    return DATA_DIR / name


def _stored_secret() -> str:
    file = _private("secret-key")
    if not file.read_text():
        file.write_text(secrets.token_urlsafe(50))
    return file.read_text()


SECRET_KEY = env.str("TERMWEAVE_SECRET_KEY", "") or _stored_secret()
DEBUG = env.bool("TERMWEAVE_DEBUG", False)
ALLOWED_HOSTS = [*env.list("TERMWEAVE_HOSTS", default=[]), "localhost", "127.0.0.1", "[::1]"]

# Behind a proxy that speaks HTTPS, and through which every request comes.
HTTPS = env.bool("TERMWEAVE_HTTPS", False)
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = HTTPS
SECURE_HSTS_SECONDS = HTTPS * 365 * 24 * 3600
# Subdomains and preloading commit a whole domain to HTTPS, which is for its owner to decide.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

if env.str("DATABASE_URL", ""):
    DATABASES = {"default": env.db("DATABASE_URL")}
else:
    DATABASES = {
        "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": _private("termweave.sqlite3")}
    }
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # Only all three together keep the server and the worker from locking each other out.
    DATABASES["default"]["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL",
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    }
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = env.str("REDIS_URL", "")
THREADS = env.int("TERMWEAVE_THREADS", 0) or None
SILENCE_SECONDS = env.float("TERMWEAVE_SILENCE_SECONDS", 15)

INSTALLED_APPS = [
    "timetable",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_filters",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "timetable.views.policy.PolicyMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "timetable.views.access.RoleMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "timetable.urls"

# A wheel holds the templates inside the package, where APP_DIRS finds them.
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [] if (PACKAGE / "templates").is_dir() else [PACKAGE.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "timetable.views.access.abilities",
            ]
        },
    }
]
FORM_RENDERER = "timetable.forms.widgets.Renderer"
DATA_UPLOAD_MAX_NUMBER_FIELDS = 60_000  # a rule's form may name every lesson
STATIC_URL = "static/"
WHITENOISE_USE_FINDERS = True  # so that there is no collectstatic step

LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "terms"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
# By name and address together, so that nobody can lock out a colleague, or a whole school.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT, AXES_COOLOFF_TIME = 5, timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
USE_I18N = False
TIME_ZONE = env.str("TERMWEAVE_TIME_ZONE", "UTC")

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "timetable.api.access.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["timetable.api.access.HasRole"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "timetable.api.plumbing.Pages",
    "DEFAULT_SCHEMA_CLASS": "timetable.api.schema.Schema",
    "EXCEPTION_HANDLER": "timetable.api.plumbing.answer_refusals",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Termweave API",
    "DESCRIPTION": "Send `Authorization: Token <your token>`. Your account page makes one.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "SERVE_INCLUDE_SCHEMA": False,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"console": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
