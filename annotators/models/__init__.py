from annotators.models.endpoint import Endpoint
from annotators.models.records import Change, Lease, StoredReply, Usage

__all__ = ["Change", "Endpoint", "Lease", "StoredReply", "Usage"]
