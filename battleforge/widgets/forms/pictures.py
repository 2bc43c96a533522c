"""The row for an uploaded picture."""

import base64
import json
from typing import Any

from ipywidgets import Widget
from traitlets import Unicode

from battleforge.core.drawing.artwork import MAX_UPLOAD_BYTES, artwork_from
from battleforge.widgets.controls import HTML, Button, Text
from battleforge.widgets.forms.rows import Row
from battleforge.widgets.parts import button, set_visible


class _UploadField(Text):
    """Where `studio.js` puts the chosen file: a JSON list of its name and its bytes in base64."""

    value = Unicode().tag(sync=True, echo_update=False)


class PictureRow(Row):
    def build(self) -> list[Widget]:
        self._preview = HTML().add_class("bf-preview")
        tooltip = f"A PNG or JPEG of up to {MAX_UPLOAD_BYTES // 2**20} MB"
        upload = Button(description="Upload", tooltip=tooltip).add_class("bf-upload")
        self._upload_field = _UploadField(continuous_update=False).add_class("bf-uploaded")
        self.input.listen(self._upload_field.add_class("bf-hidden"), self._on_upload)
        self._remove = button("Remove", lambda: self.enter(lambda: None))
        return [self._preview, upload, self._remove, self._upload_field]

    def _on_upload(self, message: str) -> None:
        def read() -> str:
            name, content = json.loads(message)
            return artwork_from(base64.b64decode(content), name)

        with self.input.ignored():
            self._upload_field.value = ""  # or a saved notebook could hold the whole file
        self.enter(read)

    def display(self, value: Any, is_another: bool) -> None:
        # The model lets through nothing but a PNG in base64.
        self._preview.value = f'<img src="{value}" alt="The token">' if value else ""
        set_visible(self._preview, value)
        set_visible(self._remove, value)
