import BigWorld
from harness import heard


def onInit(isReload):
    heard.append((BigWorld.component, 0, "onInit", isReload))


def onBaseAppReady(isBootstrap, didAutoLoad):
    heard.append((BigWorld.component, 0, "onBaseAppReady", isBootstrap, didAutoLoad))


def onAppReady(isBootstrap):
    heard.append((BigWorld.component, 0, "onAppReady", isBootstrap))


def onFini():
    heard.append((BigWorld.component, 0, "onFini"))
