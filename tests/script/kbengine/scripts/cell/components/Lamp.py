import KBEngine


class Lamp(KBEngine.EntityComponent):
    def __init__(self):
        KBEngine.EntityComponent.__init__(self)
        self.story = [self.oil]

    def onAttached(self, owner):
        self.story.append(("attached", owner.id))

    def onDetached(self, owner):
        self.story.append(("detached", self.ownerID))

    def burn(self, amount):
        self.delTimer(self.addTimer(0.2, 0, 99))
        self.addTimer(0.2, 0, amount)

    def onTimer(self, id, amount):
        self.oil -= amount
        self.allClients.flicker()
