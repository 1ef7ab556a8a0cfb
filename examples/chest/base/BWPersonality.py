import BigWorld


def onBaseAppReady(isBootstrap: bool, didAutoLoad: bool) -> None:
    if not didAutoLoad:
        BigWorld.createBaseLocally("Chest", label="first", position=(66, 0, 66)).writeToDB(shouldAutoLoad=True)
