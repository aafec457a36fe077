from annotators.models.endpoint import Endpoint
from annotators.models.records import Change, Lease, ReplySet, Reservation, StoredReply, Usage
from annotators.models.wikipedia import StoredTitle, WikipediaAccess

__all__ = [
    "Change",
    "Endpoint",
    "Lease",
    "ReplySet",
    "Reservation",
    "StoredReply",
    "StoredTitle",
    "Usage",
    "WikipediaAccess",
]
