"""The two ways to run: the whole app, or workers alone."""

import os
import subprocess
import sys
from contextlib import suppress
from functools import partial
from importlib import import_module
from ipaddress import ip_address
from pathlib import Path
from time import monotonic

import click
import django_rq
from django.conf import settings
from redis import Redis, RedisError

from annotators.calling.keys import key_of
from annotators.core.errors import Paused, UserError
from annotators.models import Endpoint
from pta_site.accounts.links import first_admin_path
from pta_site.server import redis, web
from pta_site.server.supervisor import Supervisor
from pta_site.server.workers import start_workers
from pta_site.web.health import WORKER_ALIVE
from tuning.queueing.turns import LONG

START_SECONDS = 60

note = partial(click.echo, err=True)


def run_app(host: str, port: int, workers: int | None, browser: bool, address_file: Path) -> None:
    listener = web.listen(host, port)
    address = settings.PUBLIC_URL or web.local_address(listener)
    address_file.write_text(address)
    first_admin = first_admin_path()
    if not settings.BEHIND_TLS and not ip_address(listener.getsockname()[0]).is_loopback:
        note(
            "Warning: other computers can connect, and passwords reach PTA unencrypted. "
            "docs/administration.md shows how to put it behind a TLS proxy."
        )
    with Supervisor() as supervisor:
        if settings.PRIVATE_REDIS:
            supervisor.start("Redis server", redis.serve)
        else:
            _check_redis()
        import_module(settings.ROOT_URLCONF)
        supervisor.start("web server", partial(web.serve, listener, host))
        if workers != 0:
            start_workers(supervisor, workers)
        deadline = monotonic() + START_SECONDS
        if supervisor.watch(until=lambda: workers == 0 or _a_worker_is_up(deadline)):
            click.echo(f"PTA is running at {address}/")
            if first_admin:
                click.echo(f"Create your account with this one-time link: {address}{first_admin}")
            click.echo("Press Ctrl+C to stop it.")
            if browser:
                _open_in_browser(address + (first_admin or "/"))
            supervisor.watch()
    note("PTA has stopped. Unfinished work will continue when you start it again.")


def run_workers(workers: int | None) -> None:
    _check_redis()
    _check_credential_keys()
    with Supervisor() as supervisor:
        start_workers(supervisor, workers)
        click.echo("PTA's workers are running. Press Ctrl+C to stop them.")
        supervisor.watch()


def _check_redis() -> None:
    try:
        with Redis.from_url(settings.REDIS_URL, socket_timeout=5) as server:
            server.ping()
    except (RedisError, ValueError) as error:
        raise UserError(f"Redis cannot be reached: {error} Start it, or check REDIS_URL.") from None


def _check_credential_keys() -> None:
    """A worker with the wrong keys would pause every run on a service that it picks up."""
    sealed = Endpoint.objects.exclude(sealed_key="")
    for endpoint in sealed:
        with suppress(Paused):
            key_of(endpoint)
            return
    if sealed:
        raise UserError(
            "The services' keys cannot be decrypted here. Set PTA_CREDENTIAL_KEYS to the content "
            "of the web server's credentials.key."
        )


def _a_worker_is_up(deadline: float) -> bool:
    if monotonic() > deadline:
        log = settings.PTA_HOME / "redis.log"
        raise UserError(f"No worker could start. The cause is in the lines above, or in {log}.")
    with suppress(RedisError), django_rq.get_connection(LONG) as server:
        return bool(server.exists(WORKER_ALIVE))
    return False


def _open_in_browser(page: str) -> None:
    """Not without a screen, where a text browser would take over the terminal."""
    if sys.platform == "darwin" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"}:
        nowhere = subprocess.DEVNULL
        command = [sys.executable, "-m", "webbrowser", page]
        subprocess.Popen(
            command, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True
        )
