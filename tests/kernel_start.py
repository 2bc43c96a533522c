"""Every kernel that a test starts runs this first. It must load nothing of BattleForge."""

import atexit
import gc

gc.freeze()
gc.set_threshold(200_000, 20, 100)
atexit.register(gc.freeze)  # or it would collect garbage several times as it ends

del atexit, gc  # a notebook must import what it uses
