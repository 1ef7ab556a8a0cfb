import BigWorld


class Hero(BigWorld.Entity):
    def pounce(self, callerID):
        for prey in self.entitiesInRange(10, "grazer"):
            if self.hunt(prey, 10) is not None:
                self.remember(prey.className)
                self.allClients.hear(f"A {prey.className} is caught.")
                return

    def remember(self, kind):
        for trophy in self.trophies:
            if trophy.kind == kind:
                trophy.count += 1  # The client is sent this one number.
                return
        self.trophies.append({"kind": kind, "count": 1})

    def countNeighbours(self, range):
        return (len(self.entitiesInRange(range)),)
