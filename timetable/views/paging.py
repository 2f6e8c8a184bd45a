from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest

from scheduler import limits

PAGE_SIZE = 60


def query_of(request: HttpRequest) -> str:
    return request.GET.get("q", "").replace("\0", "").strip()[: limits.NAME_LENGTH]


def page_of(request: HttpRequest, records: Any, size: int = PAGE_SIZE) -> "Page[Any]":
    return Paginator(records, size).get_page(request.GET.get("page"))
