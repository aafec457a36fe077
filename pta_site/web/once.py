"""Every form does its work once, however often a double click or a reload sends it."""

from hashlib import file_digest, sha256
from threading import Lock
from weakref import WeakValueDictionary

from django.conf import settings
from django.core.cache.backends.locmem import LocMemCache
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CSRF_TOKEN_LENGTH

from pta_site.web.headers import View

LARGEST_ANSWER = 200_000
BROWSER_COOKIES = (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME)

# In this process's memory only, since some answers hold a secret link or token.
_answers = LocMemCache("forms", {"TIMEOUT": 86_400, "OPTIONS": {"MAX_ENTRIES": 2000}})
_under_way: WeakValueDictionary[str, Lock] = WeakValueDictionary()
_arriving = Lock()


def forms_work_once(get_response: View) -> View:
    """A repeat waits for the first request, and gets the same answer with the same cookies.

    Django masks the CSRF token anew for each page, so the token tells a repeat from a form that was
    filled in again.
    """

    def answer(request: HttpRequest) -> HttpResponse:
        if not _is_a_pages_form(request):
            return get_response(request)
        form, browser = _fingerprint(request), _browser(request.COOKIES)
        with _arriving:
            turn = _under_way.setdefault(form, Lock())
        with turn:
            response: HttpResponse
            senders, response = _answers.get(form, ([], None))
            if browser not in senders:
                response = get_response(request)
                if _worth_keeping(response):
                    # Logging in changes the cookies, and a repeat may carry the old or the new.
                    new = {name: cookie.value for name, cookie in response.cookies.items()}
                    _answers.set(form, ([browser, _browser(request.COOKIES | new)], response))
            return response

    return answer


def _browser(cookies: dict[str, str]) -> list[str]:
    return [cookies.get(name, "") for name in BROWSER_COOKIES]


def _is_a_pages_form(request: HttpRequest) -> bool:
    """False for htmx requests, which reuse one token when they ask for previews repeatedly."""
    return (
        request.method == "POST"
        and settings.CSRF_COOKIE_NAME in request.COOKIES
        and "HX-Request" not in request.headers
        and len(request.POST.get("csrfmiddlewaretoken", "")) == CSRF_TOKEN_LENGTH
    )


def _fingerprint(request: HttpRequest) -> str:
    files = []
    for field, chosen in request.FILES.lists():
        for file in chosen:
            files.append((field, file.name, file_digest(file, sha256).digest()))
            file.seek(0)
    sent = request.get_full_path(), list(request.POST.lists()), files
    return sha256(ascii(sent).encode()).hexdigest()


def _worth_keeping(response: HttpResponse) -> bool:
    """What failed may be tried again."""
    return (
        response.status_code < 400
        and not response.streaming
        and len(response.content) < LARGEST_ANSWER
        and not response.get("Location", "").startswith(f"{settings.LOGIN_URL}?")
    )
