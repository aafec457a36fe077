"""A run's first round. The first job that needs it runs it for all the annotators."""

from collections.abc import Collection
from contextlib import suppress

from django.db import transaction
from django.db.models import F

from annotators.calling.wikipedia_access import online
from annotators.core.errors import UserError
from tuning.actions.recommending import current_for
from tuning.actions.sources import answering
from tuning.actions.type_corrections import corrections_for
from tuning.gold.dataset import Dataset
from tuning.models.job import Job
from tuning.models.run import Run, Screening, Tuning
from tuning.queueing.meter import Meter
from tuning.workflows.screening import screen


def screening_of(tuning: Tuning, gold: Dataset, meter: Meter, called: Collection[str]) -> Screening:
    """By the annotators' keys. `called` are the services that this job is about to call.

    One that could not answer at first has its round now. Jobs that hold a round at the same time
    share the stored replies.
    """
    run = tuning.run
    tunings = run.tunings.select_related("job", "endpoint", "output").defer("result", "inherited")
    entered = {choice.choice_key: (one, choice) for one in tunings if (choice := one.annotator)}
    earlier = run.screening or {}
    needed = entered.keys() & set(called) - earlier.keys()
    if run.screening == {} or not needed:
        return earlier
    meter.report("Trying every annotator on a few texts", meter.fraction)
    annotators, corrections = {}, {}
    for key, (one, choice) in entered.items():
        if key in needed or one.job.status not in Job.STOPPED:
            corrections[key] = corrections_for(run.gold, current_for(one))
            # Its own job says what is wrong with it.
            with suppress(UserError):
                annotators[key] = answering(choice, gold, run.owner, meter.still_working)
    try:
        found = screen(
            gold,
            annotators,
            run.matching,
            run.options,
            online,
            tuning.inherited,
            meter.still_working,
            type_corrections=corrections,
            optional=annotators.keys() - needed,
            latecomers=len(annotators) < len(entered),
            earlier=earlier,
        )
    finally:
        for key, annotator in annotators.items():
            paid = F("calls_paid") + annotator.usage.calls
            Tuning.objects.filter(pk=entered[key][0].pk).update(calls_paid=paid)
    with transaction.atomic():
        row = Run.objects.filter(pk=run.pk)
        # What another job has entered in the meantime stays, since its search may have begun.
        run.screening = found | (row.select_for_update(no_key=True).get().screening or {})
        row.update(screening=run.screening)
    return run.screening
