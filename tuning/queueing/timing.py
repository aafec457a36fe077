"""The waits in a job's life, in seconds. A beat is one second unless a test shortens it."""

from django.conf import settings

BEAT: float = settings.BEAT_SECONDS
SWEEP = 2 * BEAT
# A running job without a heartbeat for this long has lost its worker.
SILENCE = 15 * BEAT
# A job runs at least this long before it has to give way to another.
TURN = 15 * BEAT
# How long a job that keeps crashing waits between tries. Its dead processes still hold the
# endpoint's connections for a while, so trying sooner would be useless.
REST = 12 * BEAT
# How long a stopped job has to store the replies that it paid for, before it is killed.
GRACE = 10 * BEAT
GRACE_AT_SHUTDOWN = 2 * BEAT
# Not in beats: a busy machine can be this slow whatever the beat.
IDLE_TRANSACTION = 20
