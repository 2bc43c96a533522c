import pytest

import battleforge as bf
from tests.widgets.designer import Designer


@pytest.fixture
def studio(folder):
    """Opens the editor on a file of the current folder, on a design, or on nothing."""
    return lambda design=None: Designer(
        bf.edit(bf.load(design) if isinstance(design, str) else design)
    )
