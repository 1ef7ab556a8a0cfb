import itertools
import pickle

import BigWorld
from harness import heard, heard_by, raises, same, take, told
from making import Cell, hero, rock

clients = itertools.count(1)


def logged_on():
    client = next(clients)
    yield "logOn", client, f"player{client}"
    [base] = [each for each in BigWorld.entities.values() if each.name == f"player{client}"]
    return client, base


def playing():
    client, base = yield from logged_on()
    base.createCellEntity()
    yield
    return client, base, Cell.entities[base.id]


def test_logging_on_and_off():
    client, base = yield from logged_on()
    same((base.hasClient, base.accountName), (True, base.name))
    yield "logOff", client
    same((base.hasClient, heard_by(base, "base")), (False, [("onEntitiesEnabled",), ("onClientDeath",)]))


def test_a_second_log_on():
    _, base = yield from logged_on()
    heard.clear()
    yield "logOn", next(clients), base.name
    same((heard_by(base, "base"), take(told)), ([("onLogOnAttempt", "10.1.2.3", 77, "hello")], ["refused"]))
    base.verdict = BigWorld.LOG_ON_ACCEPT
    yield "logOn", next(clients), base.name
    same((heard_by(base, "base")[-1], take(told)), (("onEntitiesEnabled",), []))
    base.verdict = BigWorld.LOG_ON_WAIT_FOR_DESTROY
    yield "logOn", next(clients), base.name
    base.destroy()
    yield
    [again] = [each for each in BigWorld.entities.values() if each.name == base.name]
    assert again.hasClient and again.id != base.id


def test_giving_the_client_away():
    _, base = yield from logged_on()
    other = hero()
    guild = BigWorld.createBase("Guild")
    with raises(TypeError, "Guild"):
        base.giveClientTo(guild)
    guild.destroy()
    base.giveClientTo(other)
    yield
    same((base.hasClient, other.hasClient, heard_by(other, "base")), (False, True, [("onEntitiesEnabled",)]))
    other.giveClientTo(None)
    assert not other.hasClient


def test_calls_to_clients():
    _, base, cell = yield from playing()
    _, _, other = yield from playing()
    for mailbox in (base.client, base.ownClient, cell.client, base.cell.client, cell.allClients, cell.otherClients,
                    cell.clientEntity(other.id)):
        mailbox.hear("hi")
    hero().client.hear("nobody")
    yield
    same(told, [f"{audience} hear['hi']" for audience in ("own", "own", "own", "own", "all", "others", "one")])


def test_an_exposed_cell_method_is_told_who_called():
    client, caller, _ = yield from playing()
    _, base, cell = yield from playing()
    heard.clear()
    yield "call", client, "hit", cell.id, 5
    base.cell.hit(6)
    yield
    same(heard_by(cell, "cell"), [("hit", caller.id, 5), ("hit", cell.id, 6)])


def test_a_clients_pickle_is_refused_or_stays_bytes():
    client, _, cell = yield from playing()
    heard.clear()
    pickled = pickle.dumps({1, 2})
    for kind in range(16):
        yield "call", client, "whisper", cell.id, kind, len(pickled), *pickled
    same([value for _, _, value in heard_by(cell, "cell")], [pickled])


def test_the_view_and_the_control_of_a_player():
    client, base, cell = yield from playing()
    same((cell.hasWitness, cell.controlledBy, cell.topSpeed, cell.getAoIRadius()), (True, cell.base, 0, 50))
    cell.setAoIRadius(999, hyst=1)
    cell.topSpeed, cell.controlledBy = 4, None
    same((cell.getAoIRadius(), cell.topSpeed, cell.controlledBy), (200, 4, None))
    cart = rock(cell, (0, 0, 0))
    cart.controlledBy = cell.base
    same(cart.controlledBy.id, base.id)
    yield "witness", cell.id, True
    assert cell.isWitnessed
    yield "witness", cell.id, False
    yield "logOff", client
    same(heard_by(cell, "cell"), [("onGetWitness",), ("onWitnessed", True), ("onWitnessed", False), ("onLoseWitness",)])
