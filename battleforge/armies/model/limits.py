"""The sizes that an army list may have."""

MAX_POINTS = 1_000_000  # a list's limit, and any one price
MAX_DETACHMENTS = 20
MAX_UNITS = 200  # in a detachment
MAX_MODELS = 1_000
MAX_OPTIONS = 100  # of a unit
MAX_TIMES = 1_000  # that one option is taken
