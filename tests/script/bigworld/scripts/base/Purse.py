import BigWorld


class Purse(BigWorld.EntityComponent):
    def pay(self, amount):
        self.coins += amount
