from django.dispatch import Signal

# Sent with `endpoint`, after the commit, when work that it stopped may be able to go on.
endpoint_mended = Signal()
