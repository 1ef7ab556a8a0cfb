// A Python model's calls on many agents at once. A batch is an array of the same handles that C++ rules get.

#include <algorithm>
#include <bit>
#include <numeric>

#include "engine/bucket_sort.h"
#include "python/arrays.h"
#include "python/kind.h"

namespace orrery::python {
namespace {

using Handles = Array<std::uint64_t>;

py::object toHandles(std::span<const Agent> agents) {
    const Handles handles(agents.size());
    std::ranges::transform(agents, handles.begin(), [](Agent agent) { return std::bit_cast<std::uint64_t>(agent); });
    return handles.object();
}

/// None stands for all the living.
std::vector<Row> rowsOf(const Kind& kind, py::handle batch) {
    if (batch.is_none()) return kind.table().rowsById();
    const Handles handles(batch);
    std::vector<Row> rows(handles.size());
    // The handles of one kind and tick differ only by their rows.
    const auto first = std::bit_cast<std::uint64_t>(kind.agents().at(0));
    const Row end = kind.table().rows();
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (handles[i] - first >= end) {
            throw std::logic_error("a batch is good until its tick ends: take a new one with batch()");
        }
        rows[i] = static_cast<Row>(handles[i] - first);
    }
    return rows;
}

/// Calls `act(Agent, index)` for the living; in a fair random order if they may block each other.
template <class Act>
void moveEach(Kind& kind, std::span<const Row> rows, const Act& act) {
    std::vector<Row> order(rows.size());
    std::iota(order.begin(), order.end(), 0);
    if (kind.movesCompete()) kind.agents().model().random().shuffle(order);
    for (const Row i : order) {
        if (kind.table().alive(rows[i])) act(kind.agents().at(rows[i]), i);
    }
}

py::object takeBatch(Kind& kind, bool withNewborn) {
    // Not push_back(), which is several times as slow.
    std::vector<Agent> agents(kind.agents().count());
    Agent* next = agents.data();
    if (withNewborn) {
        for (const Agent agent : kind.agents()) *next++ = agent;
    } else {
        kind.agents().inOrder([&](Agent agent) { *next++ = agent; });
    }
    return toHandles({agents.data(), next});
}

py::object addMany(Kind& kind, Row count, py::handle xs, py::handle ys) {
    if (count > Table::kMaxRows - kind.table().rows()) throw std::length_error("a kind has at most 2^31 agents");
    std::vector<Agent> added(count);
    if (xs.is_none()) {
        for (Agent& agent : added) agent = kind.add();
    } else {
        const Array<double> x(xs, count);
        const Array<double> y(ys, count);
        for (Row i = 0; i < count; ++i) added[i] = kind.addAt({x[i], y[i]});
    }
    return toHandles(added);
}

py::object cloneMany(Kind& kind, py::handle batch) {
    std::vector<Agent> children;
    for (const Row row : rowsOf(kind, batch)) {
        if (kind.table().alive(row)) children.push_back(kind.agents().clone(kind.agents().at(row)));
    }
    return toHandles(children);
}

py::object moveMany(Kind& kind, py::handle batch, py::handle xs, py::handle ys) {
    const std::vector<Row> rows = rowsOf(kind, batch);
    const Array<double> x(xs, rows.size());
    const Array<double> y(ys, rows.size());
    const Array<bool> moved(rows.size());
    std::ranges::fill(moved, false);
    moveEach(kind, rows, [&](Agent agent, Row i) { moved[i] = kind.moveTo(agent, {x[i], y[i]}); });
    return moved.object();
}

/// How many each has, and all of them end to end.
py::tuple neighboursOfMany(const Kind& kind, py::handle batch, const Kind& others, double radius, bool diamond) {
    const std::vector<Row> rows = rowsOf(kind, batch);
    const Array<std::int64_t> counts(rows.size());
    std::vector<Agent> found;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const Agent agent = kind.agents().at(rows[i]);
        const auto before = std::ssize(found);
        others.findNear(kind.placeOf(agent), {radius, diamond}, agent, found);
        counts[i] = std::ssize(found) - before;
    }
    return py::make_tuple(counts.object(), toHandles(found));
}

/// Each one's place among those with the same key. Keys are hashed into buckets, so only rivals are ever sorted.
py::object queueUp(const Kind& kind, py::handle batch, py::handle wanted, const std::string& purpose) {
    const std::vector<Row> rows = rowsOf(kind, batch);
    const Array<std::uint64_t> keys(wanted, rows.size());
    const Draws draws = kind.script().simulation().draws(Purpose(purpose));
    const std::size_t buckets = std::bit_ceil(rows.size());
    const auto bucketOf = [&](Row i) { return mix(keys[i]) & (buckets - 1); };

    std::vector<Row> starts(buckets + 2);
    std::vector<Row> order(rows.size());
    sortIntoBuckets(rows.size(), starts, bucketOf, [&](Row i, Row place) { order[place] = i; });

    const auto rankOf = [&, ids = kind.table().ids()](Row i) {
        return std::pair(ids[rows[i]] == kNoId, draws.rank(ids[rows[i]]));
    };
    const auto before = [&](Row a, Row b) {
        return keys[a] != keys[b] ? keys[a] < keys[b] : std::pair(rankOf(a), a) < std::pair(rankOf(b), b);
    };
    for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
        if (starts[bucket + 1] - starts[bucket] < 2) continue;
        std::sort(order.begin() + starts[bucket], order.begin() + starts[bucket + 1], before);
    }
    const Array<std::int64_t> places(rows.size());
    std::int64_t place = 0;
    for (std::size_t i = 0; i < order.size(); ++i) {
        places[order[i]] = place = i > 0 && keys[order[i]] == keys[order[i - 1]] ? place + 1 : 0;
    }
    return places.object();
}

void giveTurns(Kind& kind, py::handle rule, bool shuffled) {
    const auto turn = [&](Agent agent) {
        PyObject* result = PyObject_CallOneArg(rule.ptr(), kind.objectOf(agent).ptr());
        if (result == nullptr) throw py::error_already_set();
        Py_DECREF(result);
    };
    if (shuffled) {
        kind.agents().shuffled(turn);
    } else {
        kind.agents().inOrder(turn);
    }
}

py::list objectsOf(Kind& kind, py::handle batch) {
    py::list objects;
    for (const Row row : rowsOf(kind, batch)) {
        if (kind.table().alive(row)) objects.append(kind.objectOf(kind.agents().at(row)));
    }
    return objects;
}

}  // namespace

void bindBatches(py::module_& module) {
    py::class_<Kind, std::shared_ptr<Kind>>(module, "Kind")
        .def(py::init([](Script& script, std::string name) {
            return script.add<Kind>(script, std::make_unique<Agents>(script.model(), std::move(name)));
        }))
        .def("add_property", &Kind::addProperty)
        .def("set_class", &Kind::setClass)
        .def("count", [](const Kind& kind) { return kind.agents().count(); })
        .def("add", [](Kind& kind) { return kind.objectOf(kind.add()); })
        .def("add_at", [](Kind& kind, double x, double y) { return kind.objectOf(kind.addAt({x, y})); })
        .def("find", [](Kind& kind, Id id) { return kind.objectOf(kind.agents().find(id)); })
        .def("pick", [](Kind& kind) { return kind.objectOf(kind.agents().pick(kind.agents().model().random())); })
        .def("give_turns", giveTurns)
        .def("batch", takeBatch)
        .def("objects", objectsOf)
        .def("add_many", addMany)
        .def("clone", cloneMany)
        .def("move_to", moveMany)
        .def("neighbours", neighboursOfMany)
        .def("queue", queueUp)
        .def("read", [](const Kind& kind, py::handle batch,
                        const std::string& column) { return gather(kind.table(), column, rowsOf(kind, batch)); })
        .def("write", [](const Kind& kind, py::handle batch, const std::string& column,
                         py::handle values) { scatter(kind.table(), column, rowsOf(kind, batch), values); })
        .def("draw",
             [](const Kind& kind, py::handle batch, const std::string& purpose, bool normal) {
                 const Draws draws = kind.script().simulation().draws(Purpose(purpose));
                 return drawFor(kind.table(), rowsOf(kind, batch), draws, normal);
             })
        .def("remove",
             [](Kind& kind, py::handle batch) {
                 for (const Row row : rowsOf(kind, batch)) kind.agents().remove(kind.agents().at(row));
             })
        .def("walk",
             [](Kind& kind, py::handle batch, double radius, bool diamond) {
                 moveEach(kind, rowsOf(kind, batch), [&](Agent agent, Row) { kind.walk(agent, {radius, diamond}); });
             })
        .def("move_to_free_cell", [](Kind& kind, py::handle batch) {
            moveEach(kind, rowsOf(kind, batch), [&](Agent agent, Row) { kind.moveToFreeCell(agent); });
        });
}

}  // namespace orrery::python
