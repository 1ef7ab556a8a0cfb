import BigWorld


class Rock(BigWorld.Entity):
    def version(self):
        return 1
