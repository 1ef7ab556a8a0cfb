import KBEngine
from harness import listens

Listening = listens("cell", "onTimer", "onDestroy", "onRestore", "onEnterTrap", "onLeaveTrap", "onMove", "onMoveOver",
                    "onMoveFailure", "onTeleportSuccess", "onWitnessed", "onGetWitness", "onWriteToDB", "hit")


class Hero(KBEngine.Entity, Listening):
    pass
