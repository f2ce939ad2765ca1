"""Forms that keep what was typed, say what is wrong beside its field, and are safe to send twice."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import wraps
from hashlib import sha256
from typing import Any

from flask import redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.wrappers import Response

from ukarec.app.inputs import InvalidValueError
from ukarec.model.errors import UkarecError
from ukarec.web.form_models import ModelT, TextParser, fields_from, model_from
from ukarec.web.recent import Recent
from ukarec.web.site import current_key


class Form:
    """A form's values by field name, and its problems. The macros of `ui.html` draw both."""

    def __init__(self, values: Mapping[str, Any] | None = None, separator: str = "-") -> None:
        """`separator` comes between an attribute and its item in this form's field names, as in `score-NS`."""
        self.values, self.separator = dict(fields_from(values or {}, separator)), separator
        #: The name "" is for a problem with the form as a whole.
        self.problems: dict[str, str] = {}

    @classmethod
    def sent_or(cls, defaults: Mapping[str, Any] | None = None) -> "Form":
        """What was posted, or else the values to start from."""
        return cls(request.form if request.method == "POST" else defaults)

    def text(self, name: str) -> str:
        return self.values.get(name, "").strip()

    def read(self, model: type[ModelT], prefix: str = "", /, **parsers: TextParser) -> ModelT:
        """The fields whose names follow `prefix`, with defaults for the empty ones. Call it inside `checking`."""
        filled = {name: text for name, text in self.values.items() if name.startswith(prefix) and text.strip()}
        return model_from(model, {name.removeprefix(prefix): text for name, text in filled.items()}, parsers)

    def read_valid(self, model: type[ModelT], prefix: str = "", /, **parsers: TextParser) -> ModelT:
        """Like `read`, but bad fields are refused and left out, so that the rest can still be checked."""
        with self.checking(prefix):
            return self.read(model, prefix, **parsers)
        valid = Form({name: text for name, text in self.values.items() if name not in self.problems})
        return valid.read(model, prefix, **parsers)

    def read_changes(self, model: type[ModelT], drawn: "Form", /, **parsers: TextParser) -> ModelT:
        """A model in which only the fields that differ from `drawn` are set. One that was emptied is None."""
        changed = [name for name in drawn.values if self.text(name).split() != drawn.text(name).split()]
        return model_from(model, {name: self.text(name).replace("\r\n", "\n") or None for name in changed}, parsers)

    def refuse(self, name: str, problem: str) -> None:
        self.problems.setdefault(name, problem)

    def refuse_values(self, error: InvalidValueError, prefix: str = "") -> None:
        for attribute, problem in error.problems.items():
            self.refuse(prefix + attribute.replace(".", self.separator), problem)

    @contextmanager
    def checking(self, name: str = "") -> Iterator[None]:
        """Bad input met in the block becomes this field's problem. If it names an attribute, `name` is a prefix."""
        try:
            yield
        except InvalidValueError as error:
            self.refuse_values(error, name)
        except UkarecError as error:
            self.refuse(name, str(error))

    @property
    def status(self) -> int:
        return 422 if self.problems else 200


def mark_of(shown: object) -> str:
    """A short mark by which a form can say that it showed exactly this."""
    return sha256(ascii(shown).encode()).hexdigest()[:16]


def is_accepted(form: Form, cautions: object) -> bool:
    """Whether there is nothing to look at twice, or the sender has seen these very cautions and saves all the same."""
    return not cautions or form.text("accept") == mark_of(cautions)


@dataclass
class _Sending:
    lock: threading.Lock = field(default_factory=threading.Lock)
    led_to: str | None = None


_sendings: Recent[_Sending] = Recent(2_000)


def once(view: Callable[..., ResponseReturnValue]) -> Callable[..., ResponseReturnValue]:
    """A form with `ui.once()` in it that is sent again unchanged goes where it went before, and changes nothing."""

    @wraps(view)
    def guarded(**arguments: Any) -> ResponseReturnValue:
        if not request.form.get("once"):
            return view(**arguments)
        content = hash(tuple(request.form.items(multi=True)))
        sending = _sendings.put((current_key().token, request.path, content), _Sending())
        with sending.lock:
            if sending.led_to:
                return redirect(sending.led_to, 303)
            response = view(**arguments)
            if isinstance(response, Response) and response.status_code == 303:
                sending.led_to = response.location
            return response

    return guarded
