import BigWorld
import bwdecorators
import pets
import tools.where
from harness import listens

Listener = listens("cell", "onTimer", "onDestroy", "onRestore", "onEnterTrap", "onLeaveTrap", "onMove", "onMoveFailure",
                   "onWitnessed", "onGetWitness", "onLoseWitness", "hit", "whisper", "adopt")


class Hero(BigWorld.Entity, Listener):
    def weigh(self):
        return self.weight,

    @bwdecorators.callableOnGhost
    def side(self):
        return tools.where.side()

    def puppy(self):
        return pets.Pet("Rex", 0)
