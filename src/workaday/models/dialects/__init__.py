"""The three APIs: how each spells a request, and how its answers are read."""

from workaday.models.dialects.base import Dialect, Form
from workaday.models.dialects.chat import Chat
from workaday.models.dialects.messages import Messages
from workaday.models.dialects.responses import Responses

__all__ = ["DIALECTS", "Dialect", "Form"]

DIALECTS: dict[str, Dialect] = {dialect.api: dialect for dialect in (Chat(), Responses(), Messages())}
