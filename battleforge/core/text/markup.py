"""Markdown and HTML that hold a designer's text."""

import re
from html import unescape


class PlainText(str):
    """A notebook shows it as it is, with no quotes."""

    def __repr__(self) -> str:
        return str(self)


class Markdown(PlainText):
    """Text that a notebook shows formatted."""

    def _repr_markdown_(self) -> str:
        return self.replace(r"\$", r"\\$")  # a notebook looks for mathematics after the Markdown


class WebPage(str):
    """A whole HTML file. A notebook shows its body, which must carry its own styles."""

    def __repr__(self) -> str:
        return f"<WebPage: {unescape(self._inside('title'))}>"

    def _repr_html_(self) -> str:
        return self._inside("body")

    def _inside(self, tag: str) -> str:
        return self.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0]


def escaped(text: str) -> str:
    """On one line, with nothing in it that Markdown or HTML would act on."""
    line = " ".join(text.splitlines()).replace("&", "&amp;").replace("<", "&lt;")
    # Alone, a pair of brackets or an underscore inside a word means nothing.
    return re.sub(r"[\\`*|$~]|^[#>]|(?<![^\W_])_|_(?![^\W_])|\](?=[(\[:])", r"\\\g<0>", line)
