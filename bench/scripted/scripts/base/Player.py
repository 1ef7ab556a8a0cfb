import BigWorld


class Player(BigWorld.Proxy):
    def onEntitiesEnabled(self):
        self.createCellEntity()

    def onClientDeath(self):
        self.destroyCellEntity()

    def onLoseCell(self):
        self.destroy()
