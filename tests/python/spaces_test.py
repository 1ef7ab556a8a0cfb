from pathlib import Path
from typing import Any

import numpy as np
import pytest

import orrery
from orrery import graphs
from support import world_of


class Walker(orrery.GridAgent):
    load: int


class Bird(orrery.PlaneAgent):
    load: int


class Guest(orrery.NetworkAgent):
    pass


def populated(make_space: Any, cls: type[orrery.Agent], count: int) -> orrery.World:
    def setup(model: Any) -> None:
        model.space = make_space(model)
        model.kind = orrery.Agents(model.space, "kind", cls)
        model.kind.add_many(count)

    return world_of(setup)


@pytest.mark.parametrize("edges", ["wrap", "wall"])
@pytest.mark.parametrize("shape", ["square", "diamond", "disc"])
@pytest.mark.parametrize("width, height, radius", [(2, 2, 1), (9, 5, 0), (9, 5, 2), (7, 3, 6)])
def test_neighbours_agree_with_brute_force(edges: Any, shape: str, width: int, height: int, radius: int) -> None:
    space, cls = (orrery.Plane, Bird) if shape == "disc" else (orrery.Grid, Walker)
    world = populated(lambda model: space(model, width, height, edges), cls, 40)
    kind, diamond = world.model.kind, shape == "diamond"
    batch = kind.batch()
    batch["load"] = batch["id"]
    batch.neighbours(kind)  # So that the index has to follow the move.
    batch.move_by(batch.between("east", -1, 1), 1)

    ways = []
    for axis, side in ((batch["x"], width), (batch["y"], height)):
        straight = np.abs(axis[None, :] - axis[:, None])
        ways.append(np.minimum(straight, side - straight) if edges == "wrap" else straight)
    distances = {"square": np.maximum(*ways), "diamond": ways[0] + ways[1], "disc": np.hypot(*ways)}[shape]
    near = (distances <= radius) & ~np.eye(40, dtype=bool)

    found = batch.neighbours(kind, radius, diamond)
    assert np.array_equal(found.counts, near.sum(axis=1))
    assert np.array_equal(found.sum("load"), near @ batch["load"])
    assert np.allclose(found.sum(np.abs(found.offsets()[0])), (near * ways[0]).sum(axis=1))
    for row, agent in enumerate(kind):
        assert sorted(other.id for other in agent.neighbours(radius, diamond)) == list(batch["id"][near[row]])
        assert len(kind.near(agent.place, radius, diamond)) == near[row].sum() + 1


def test_places_change_only_by_moves() -> None:
    world = populated(lambda model: orrery.Grid(model, 3, 3, "wall", "one"), Walker, 0)
    grid, kind = world.model.space, world.model.kind
    walker, other = kind.add((0, 0)), kind.add((1, 0))
    with pytest.raises(AttributeError, match="move"):
        walker.x = 2
    for columns in (kind, world.kinds["kind"]):
        with pytest.raises(ValueError, match="cannot be written"):
            columns["x"] = 2
    with pytest.raises(ValueError, match="whole"):
        walker.move_to((0.5, 0))
    assert not walker.move_to(other.place) and not walker.move_to((-1, 0))
    walker.walk(diamond=True)
    assert walker.place == (0, 1) and grid.is_free((0, 0)) and grid.count_free() == 7
    assert sorted(grid.cells_around((0, 0))) == [(0, 1), (1, 0), (1, 1)]
    kind.add_many(6).move_to_free_cell()
    assert walker.move_to_free_cell() and kind.add() and not walker.move_to_free_cell()


def test_contests_are_fair() -> None:
    world = populated(lambda model: orrery.Grid(model, 3, 1, "wall", "one"), Walker, 2)
    moved = queued = 0
    for _ in range(600):
        batch = world.model.kind.batch()
        winners = batch.move_to((3 - batch["x"].sum(), 0))
        places = batch.queue(7)
        assert winners.sum() == 1 and sorted(places) == [0, 1]
        moved, queued = moved + winners[0], queued + places[0]
        world.advance()
    assert 255 < moved < 345 and 255 < queued < 345


def test_each_cell_has_its_own_queue() -> None:
    batch = populated(lambda model: orrery.Grid(model, 7, 5), Walker, 200).model.kind.batch()
    cells, places = batch["y"] * 7 + batch["x"], batch.queue()
    for cell in set(cells):
        assert sorted(places[cells == cell]) == list(range((cells == cell).sum()))


def test_a_batch_draws_by_id_and_ends_with_its_tick() -> None:
    world = populated(lambda model: orrery.Grid(model, 7, 5), Walker, 2000)
    batch = world.model.kind.batch()
    assert np.array_equal(batch[::-2].normal("a"), batch.normal("a")[::-2])
    assert abs(batch.normal("a").std() - 1) < 0.06 and abs(batch.chance("b", 0.3).mean() - 0.3) < 0.04
    batch[:1500].remove()
    assert batch.alive.sum() == len(batch.clone()) == 500
    world.advance()
    with pytest.raises(RuntimeError, match="until its tick ends"):
        batch["load"]


def test_the_plane_wraps_and_finds_the_nearest() -> None:
    world = populated(lambda model: orrery.Plane(model, 10, 10), Bird, 0)
    birds = world.model.kind
    first, second, _ = birds.add_many(3, at=([9.5, 0.25, 5], 1))
    assert first.nearest(birds) is second and first.nearest(birds, 0.5) is None
    assert world.model.space.offset(first.place, second.place) == (0.75, 0)
    first.move_by(1, -2)
    assert first.place == (0.5, 9)
    with pytest.raises(ValueError, match="nan"):
        first.move_to((np.nan, 0))


def test_a_field_is_live_state() -> None:
    def setup(model: Any) -> None:
        model.grid = orrery.Grid(model, 5, 3)
        model.heat = model.grid.field("heat")
        model.heat[1, 4] = 8

    world = world_of(setup, lambda model: model.grid.diffuse(model.heat, 0.5, diamond=True))
    before = world.picture()
    world.advance()
    assert before != world.picture()
    assert list(world.fields["heat"][1]) == [1, 0, 0, 1, 4] and world.statistics()["heat.total"] == 8
    with pytest.raises(AttributeError, match="is a field"):
        world.model.heat = world.model.heat * 2


def test_a_network_changes_under_its_agents() -> None:
    path = graphs.from_edges(3, [(0, 1), (1, 2)], [2, 3], directed=True)
    world = populated(lambda model: orrery.Network(model, "roads", path), Guest, 0)
    roads, guests = world.model.space, world.model.kind
    first, second = guests.add(0), guests.add(1)
    assert (first.neighbours(), second.neighbours()) == ([second], [])
    assert (roads.links_from(1), roads.links_to(1)) == ({2: 3}, {0: 2})
    assert roads.link(1, roads.add_node()) and roads.unlink(1, 2) and (roads.nodes, roads.edges) == (4, 2)
    guests.batch().walk()
    first.walk()
    assert guests.near(3, radius=0) in ([first, second], [second, first])
    roads.isolate(1)
    assert roads.edges == 0
    with pytest.raises(IndexError):
        first.move_to(4)


def test_graphs_are_generated_written_and_read(tmp_path: Path) -> None:
    random = world_of(print).model.random
    made = [graphs.complete(5), graphs.star(5), graphs.ring(5, 4), graphs.lattice(3, 2, "wall"),
            graphs.erdos_renyi(4, 1, random, directed=True), graphs.watts_strogatz(9, 2, 0.5, random),
            graphs.barabasi_albert(9, 1, random)]
    assert [len(graph.edges()[0]) for graph in made] == [10, 4, 10, 7, 12, 9, 8]
    graphs.write(made[1], tmp_path / "star.csv")
    star = graphs.read(tmp_path / "star.csv")
    assert np.array_equal(star.edges(), made[1].edges()) and (star.nodes, star.name(4)) == (5, "4")
