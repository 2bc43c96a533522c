"""Markdown that holds a designer's text."""

import re


class Markdown(str):
    """Text that a notebook shows formatted."""

    def __repr__(self) -> str:
        return str(self)

    def _repr_markdown_(self) -> str:
        return self.replace(r"\$", r"\\$")  # a notebook looks for mathematics after the Markdown


def escaped(text: str) -> str:
    """On one line, with nothing in it that Markdown or HTML would act on."""
    line = " ".join(text.splitlines()).replace("&", "&amp;").replace("<", "&lt;")
    # Alone, a pair of brackets or an underscore inside a word means nothing.
    return re.sub(r"[\\`*|$~]|^[#>]|(?<![^\W_])_|_(?![^\W_])|\](?=[(\[:])", r"\\\g<0>", line)
