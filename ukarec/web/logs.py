"""The server's log, which holds no key and so can be sent to anyone."""

import logging

from ukarec.archive.keys import TOKEN


class _WithoutKeys(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return TOKEN.sub("KEY", super().format(record))


def log_to(handler: logging.Handler, layout: str | None = None) -> None:
    handler.setFormatter(_WithoutKeys(layout))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    # It warns whenever a request has to queue.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
