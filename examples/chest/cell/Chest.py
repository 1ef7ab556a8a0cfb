import BigWorld


class Chest(BigWorld.Entity):
    coins: int

    def __init__(self) -> None:
        super().__init__()
        self.addTimer(1, 1)

    def onTimer(self, timer: int, user_arg: int) -> None:
        self.coins += 1

    def loot(self, caller: int) -> None:
        if self.wayTo(BigWorld.entities[caller].position).length <= 2:
            self.coins = 0
