from Rock import Rock


class Boulder(Rock):
    pass
