"""Log lines that can be passed on: they hold no key and no link that opens anything."""

import logging
import re

SECRETS = re.compile(
    r"""
      (?<=/) [\w:-]{22,} (?![\w.])    # the token of a share, invitation or reset link
    | (?<=://) [^/\s]+ (?=@)          # a user and password in an address
    | (?<=\?) [^\s'"=]+ = [^\s'"]*    # a query, where some services want their key
    """,
    re.VERBOSE,
)


class DiscreetFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")

    def format(self, record: logging.LogRecord) -> str:
        return SECRETS.sub("[hidden]", super().format(record))
