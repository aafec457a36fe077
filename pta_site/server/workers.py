"""The processes that do background work: the workers and a sweeper."""

import logging
import os
from contextlib import suppress
from time import sleep

import django_rq
from django.db import Error, connection
from django.utils.module_loading import import_string
from redis import RedisError
from rq.serializers import JSONSerializer

from pta_site.server.rq_worker import Worker
from pta_site.server.supervisor import Supervisor
from tuning.runs import timing
from tuning.runs.sweeper import Sweeper
from tuning.runs.worker import HANDLERS

logger = logging.getLogger(__name__)


def start_workers(supervisor: Supervisor, count: int | None) -> None:
    # Imported once here, the handlers cost a job's process nothing.
    for handler in HANDLERS.values():
        import_string(handler)
    supervisor.start("sweeper", _sweep)
    for _ in range(count or min(max(os.cpu_count() or 0, 2), 4)):
        supervisor.start("worker", _work)


def _sweep() -> None:
    sweeper = Sweeper()
    while True:
        try:
            sweeper.sweep()
        except (Error, RedisError) as error:
            logger.warning("The sweeper will try again: %s", error)
            connection.close()
        sleep(timing.SWEEP)


def _work() -> None:
    # Pages come first.
    os.nice(5)
    if connection.vendor == "postgresql":
        # A host that vanishes inside a transaction would keep its job's row locked for hours.
        options = connection.settings_dict["OPTIONS"]
        limit = f"-c idle_in_transaction_session_timeout={timing.IDLE_TRANSACTION}s"
        options["options"] = f"{options.get('options', '')} {limit}"
    _wait_for_redis()
    # RQ beats whenever it has listened for 15 seconds less than `worker_ttl`.
    worker = django_rq.get_worker(
        worker_class=Worker, serializer=JSONSerializer, worker_ttl=20, job_monitoring_interval=5
    )
    worker.work(logging_level="WARNING")


def _wait_for_redis() -> None:
    while True:
        with suppress(RedisError):
            django_rq.get_connection().ping()
            return
        sleep(0.1)
