import BigWorld
import BWTwoWay
from harness import heard, listens

Listener = listens("base", "onTimer", "onDestroy", "onRestore", "onGetCell", "onLoseCell", "onCreateCellFailure",
                   "onEntitiesEnabled", "onClientDeath", "note", "meet", "many")


class Unlucky(BWTwoWay.BWCustomError):
    pass


class Hero(BigWorld.Proxy, Listener):
    verdict = BigWorld.LOG_ON_REJECT
    archives = True

    def __init__(self):
        BigWorld.Proxy.__init__(self)
        self.born_with = self.level, getattr(self, "nickname", None)

    def version(self):
        return 1

    def divide(self, a, b):
        if b == 13:
            raise Unlucky("not that one")
        return divmod(a, b)

    def weigh(self):
        return self.cell.weigh()

    def onLogOnAttempt(self, ip, port, logOnData):
        heard.append(("base", self.id, "onLogOnAttempt", ip, port, logOnData))
        return self.verdict

    def onPreArchive(self):
        return self.archives

    def onWriteToDB(self, cellData):
        self.written_health = cellData["health"]
        if self.name == "cursed":
            cellData["health"] = 1
