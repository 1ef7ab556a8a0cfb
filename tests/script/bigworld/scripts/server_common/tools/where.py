def side():
    import BigWorld
    return BigWorld.component
