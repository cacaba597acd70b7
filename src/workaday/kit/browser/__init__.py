"""A text browser: sites with numbered links and forms, and the tools that an agent uses them with."""

from workaday.kit.browser.forms import Done, Field, Form
from workaday.kit.browser.pages import Page, Site, address, page, paged
from workaday.kit.browser.tools import Browser

__all__ = ["Browser", "Done", "Field", "Form", "Page", "Site", "address", "page", "paged"]
