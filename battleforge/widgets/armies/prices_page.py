"""Every price of an army catalog on one page."""

from dataclasses import replace

from battleforge.armies.model.catalog import ArmyCatalog
from battleforge.armies.model.prices import Price, prices
from battleforge.core.errors import Violation
from battleforge.core.model.fields import Field, Hint, dotted
from battleforge.widgets.armies.pieces import html
from battleforge.widgets.controls import HTML
from battleforge.widgets.edit_session import EditSession
from battleforge.widgets.forms.values import NumberRow
from battleforge.widgets.parts import Pool, box, button, set_class, set_visible

POINTS = Field("points", int, Hint(), is_required=True, is_optional=False)


class PriceRow:
    def __init__(self, session: EditSession[ArmyCatalog]) -> None:
        self._row, self._warnings = NumberRow(session, POINTS), HTML()
        self.widget = box("bf-price", self._row.widget, self._warnings)

    def show(self, price: Price, warnings: list[Violation]) -> None:
        label = price.item
        if price.is_base:
            label = f"{price.unit_name}, {price.item}" if price.item else price.unit_name
        self._row.field = POINTS._replace(hint=Hint(label=label, help=price.key))
        self._row.show(price.path)
        set_class(self._row.widget, "bf-base", price.is_base)
        entry = dotted(price.path[:-1])
        own = [
            replace(w, message=w.message.replace(entry, "This", 1))
            for w in warnings
            if w.values.get("path") == entry
        ]
        self._warnings.value = html["faults"]((), own)
        set_visible(self._warnings, own)


class PricesPage:
    def __init__(self, session: EditSession[ArmyCatalog]) -> None:
        self._session = session
        self._rows = Pool("bf-prices", lambda _: PriceRow(session))
        why = "A new version tells lists that the catalog has changed"
        self._raise = button(
            "", lambda: session.do(self._raise_version), tooltip=why, button_style="primary"
        )
        self.widget = box("bf-page", self._rows.widget, self._raise.add_class("bf-version"))

    def _raise_version(self) -> str:
        self._session.edit(lambda catalog: catalog.tweak({"version": catalog.next_version}))
        return f"It is now version {self._session.document.version}."

    def refresh(self) -> None:
        catalog, loaded = self._session.document, self._session.loaded
        entries, warnings = list(prices(catalog)), catalog.warnings()
        for row, price in zip(self._rows.take(len(entries)), entries, strict=True):
            row.show(price, warnings)
        is_due = catalog != loaded and catalog.version == loaded.version
        if is_due := is_due or any(each.rule == "shared_version" for each in warnings):
            self._raise.description = f"Make it version {catalog.next_version}"
        set_visible(self._raise, is_due)
