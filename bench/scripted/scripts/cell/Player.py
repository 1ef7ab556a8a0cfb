import BigWorld


class Player(BigWorld.Entity):
    def __init__(self):
        self.met = 0

    def onEnterTrap(self, other, range, trap):
        self.met += 1
