"""A player's cell part: the body in the meadow. All its energy comes from the ecosystem, and goes back there."""

import math

import BigWorld
import leaders

TOP_SPEED = 5.5  # Metres a second. The page walks at 5.
REACH = 2.0  # Metres.
HANDFUL = 150
UPKEEP = 0.005  # The share of its energy that a player burns each second.
LONGEST_SAYING = 200
GRASS_RADIUS = 22
BARE_GROUND = bytes((2 * GRASS_RADIUS + 1) ** 2)


class Player(BigWorld.Entity):
    # Player.def declares these.
    name: str
    carried: int
    catches: int

    def __init__(self) -> None:
        super().__init__()
        self.topSpeed = TOP_SPEED
        self.carried = self.energy
        self.rested_at: dict[str, float] = {}
        self.addTimer(1, 1)

    def onTimer(self, timer: int, user_arg: int) -> None:
        self.spendEnergy(int(self.energy * UPKEEP))
        self.carried = leaders.carried[self.name] = self.energy

    def onDestroy(self) -> None:
        leaders.carried.pop(self.name, None)

    def may(self, deed: str, rest: float) -> bool:
        """A client can ask for anything at any time, so the pace is kept here."""
        now = BigWorld.time()
        if now < self.rested_at.get(deed, -math.inf):
            return False
        self.rested_at[deed] = now + rest
        return True

    # The exposed methods. Each is first given the id of the player whose client called it.

    def say(self, caller: int, text: str) -> None:
        if text.strip() and self.may("say", 0.25):
            self.allClients.said(text.strip()[:LONGEST_SAYING])

    def gather(self, caller: int) -> None:
        if BigWorld.hasEcosystem() and self.may("gather", 0.15) and (amount := self.harvest("grass", HANDFUL)):
            self.carried = self.energy
            self.allClients.gathered(amount)

    def pounce(self, caller: int) -> None:
        if not self.may("pounce", 0.75):
            return
        for animal in self.entitiesInRange(REACH):
            if animal.isActor:
                prey, amount = animal.className, self.hunt(animal, REACH) or 0
                self.catches += 1
                self.carried = self.energy
                self.allClients.pounced(prey, amount)
                return
        self.allClients.pounced("", 0)

    def look(self, caller: int) -> None:
        if self.may("look", 0.25):
            grass = self.survey("grass", GRASS_RADIUS) if BigWorld.hasEcosystem() else BARE_GROUND
            self.client.saw(self.position, grass, *leaders.ranking())
