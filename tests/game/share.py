"""The method that docs/game.md adds to the example's cell/Player.py. The tests add it in the same way."""


class Player:
    def share(self, caller: int) -> None:
        for friend in self.entitiesInRange(5, "Player"):
            self.giveEnergy(friend, self.energy // 10)
