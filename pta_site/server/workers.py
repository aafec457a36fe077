"""The processes that do background work: the workers and a sweeper."""

import gc
import logging
import os
from contextlib import suppress
from functools import partial
from time import sleep

import django_rq
from django.db import Error, connection
from django.utils.module_loading import import_string
from redis import RedisError
from rq import SimpleWorker
from rq.serializers import JSONSerializer

from annotators.calling import asking
from pta_site.server.keeper import Keeper
from pta_site.server.supervisor import Supervisor
from tuning.jobs.sweeper import Sweeper
from tuning.jobs.worker import HANDLERS
from tuning.queueing import timing
from tuning.queueing.turns import LONG, QUICK

logger = logging.getLogger(__name__)


def start_workers(supervisor: Supervisor, count: int | None) -> None:
    # Imported once here, the handlers are shared by all workers.
    for handler in HANDLERS.values():
        import_string(handler)
    # Or each collection of garbage in a worker would go through all of that, and copy it.
    gc.freeze()
    supervisor.start("sweeper", _sweep)
    supervisor.start("answerer of pages", asking.answer_for_ever)
    long = [[LONG, QUICK]] * (count or min(max(os.cpu_count() or 0, 2), 4))
    for queues in [*long, [QUICK]]:
        supervisor.start(f"keeper of a worker for {queues[0]}", partial(_keep, queues), forks=True)


def _sweep() -> None:
    sweeper = Sweeper()
    while True:
        try:
            sweeper.sweep()
        except Error as error:
            logger.warning("The sweeper will try again: %s", error)
            connection.close()
        sleep(timing.SWEEP)


def _keep(queues: list[str]) -> None:
    if connection.vendor == "postgresql":
        # A host that vanishes inside a transaction would keep its job's row locked for hours.
        options = connection.settings_dict["OPTIONS"]
        limit = f"-c idle_in_transaction_session_timeout={timing.IDLE_TRANSACTION}s"
        options["options"] = f"{options.get('options', '')} {limit}"
    Keeper(partial(_work, queues)).run()


def _work(queues: list[str], name: str) -> None:
    """`SimpleWorker` does its jobs in its own process, so what one job loads serves the next."""
    # Pages come first.
    os.nice(5)
    _wait_for_redis()
    redis = django_rq.get_connection(LONG)
    worker = SimpleWorker(queues, name, connection=redis, serializer=JSONSerializer)
    worker.max_connection_wait_time = 2
    worker.work(logging_level="WARNING")


def _wait_for_redis() -> None:
    while True:
        with suppress(RedisError):
            django_rq.get_connection(LONG).ping()
            return
        sleep(0.1)
