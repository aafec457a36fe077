"""The real settings, in a home of their own."""

import atexit
import os
import shutil
import tempfile

from pta_site.runtime import prepare_runtime

os.environ["PTA_HOME"] = tempfile.mkdtemp(prefix="pta-")
atexit.register(shutil.rmtree, os.environ["PTA_HOME"], ignore_errors=True)
# The Wikipedia sample and index are built once, for all of the tests' processes.
os.environ.setdefault("PTA_CACHE", os.environ["PTA_HOME"] + "/cache")
prepare_runtime()
# Playwright runs an event loop in the test's thread.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from pta_site.settings import *  # noqa: F403
from pta_site.settings import DATABASES, PTA_HOME

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, since threads and other processes share it.
    DATABASES["default"]["TEST"] = {"NAME": str(PTA_HOME / "test.sqlite3")}
