import BigWorld
from twisted.internet import defer


class Hero(BigWorld.Proxy):
    def onEntitiesEnabled(self):
        if self.cell is None:
            self.cellData["position"] = (48, 0, 48)
            self.createCellEntity()

    def onClientDeath(self):
        self.destroyCellEntity()

    def onLoseCell(self):
        self.destroy()

    @defer.inlineCallbacks
    def onGetCell(self):
        count, = yield self.cell.countNeighbours(range=10)
        self.diary.lines.append(f"Woke among {count} others.")
