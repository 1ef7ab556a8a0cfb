import KBEngine


class Lamp(KBEngine.EntityComponent):
    def onClientEnabled(self):
        self.client.flicker()
