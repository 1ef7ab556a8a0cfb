#include "python/actors.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace orrery::python {
namespace {

using april::Chunk;

template <class T>
const T& granted(const std::map<std::string, T>& grants, const std::string& name, const char* problem) {
    const auto found = grants.find(name);
    if (found == grants.end()) throw py::key_error(fmt::format("'{}' {}", name, problem));
    return found->second;
}

constexpr const char* kUnseen = "is not among the kinds that the component `sees`";

}  // namespace

Actors::Actors(const Grants& grants, std::span<Chunk> chunks) : grants_(&grants), chunks_(chunks) {
    const Id* ids = grants.table->ids().data();
    if (chunks.size() == 1 && chunks[0].size() == 1) {
        rows_ = {static_cast<Row>(chunks[0].ids().data() - ids)};
        places_ = {0};
        return;
    }
    std::vector<Row> placeOfRow(grants.table->rows(), kNoRow);
    forEachChunk([&](const Chunk& chunk, std::size_t first) {
        for (std::size_t i = 0; i < chunk.size(); ++i) placeOfRow[&chunk.ids()[i] - ids] = static_cast<Row>(first + i);
    });
    for (const Row row : grants.table->rowsById()) {
        if (placeOfRow[row] == kNoRow) continue;
        rows_.push_back(row);
        places_.push_back(placeOfRow[row]);
    }
}

std::span<Chunk> Actors::chunks() const {
    if (chunks_.empty()) throw std::logic_error("a component's batch is good only until the component returns");
    return chunks_;
}

const Grants& Actors::grants() const {
    static_cast<void>(chunks());
    return *grants_;
}

template <class Visit>
void Actors::forEachChunk(const Visit& visit) const {
    std::size_t first = 0;
    for (Chunk& chunk : chunks()) {
        visit(chunk, first);
        first += chunk.size();
    }
}

template <class T>
std::vector<T> Actors::inChunkOrder(py::handle values) const {
    const Array<T> given(values, size());
    std::vector<T> ordered(size());
    for (std::size_t i = 0; i < size(); ++i) ordered[places_[i]] = given[i];
    return ordered;
}

template <class T>
py::object Actors::inIdOrder(const std::vector<T>& values) const {
    const Array<T> ordered(size());
    for (std::size_t i = 0; i < size(); ++i) ordered[i] = values[places_[i]];
    return ordered.object();
}

py::object Actors::read(const std::string& column) const { return gather(*grants().table, column, rows_); }

void Actors::write(const std::string& column, py::handle values) { scatter(*grants().table, column, rows_, values); }

py::dict Actors::genes() const {
    py::dict genes;
    std::vector<float> values(size());
    for (const auto& [name, locus] : grants().genes) {
        forEachChunk([&](Chunk& chunk, std::size_t first) {
            for (std::size_t i = 0; i < chunk.size(); ++i) values[first + i] = chunk.value(locus, i);
        });
        genes[py::str(name)] = inIdOrder(values);
    }
    return genes;
}

py::object Actors::weights() const {
    const april::Genes genes = grants().weights;
    const Array<float> values(size() * genes.count);
    if (genes.count == 0) return values.object();
    const auto all = grants().table->column<float>("genes");
    for (std::size_t i = 0; i < size(); ++i) {
        std::ranges::copy(all.values(rows_[i]).subspan(genes.first, genes.count), &values[i * genes.count]);
    }
    return values.object();
}

py::object Actors::draw(const std::string& purpose, bool normal) const {
    return drawFor(*grants().table, rows_, chunks().front().draws(Purpose(purpose)), normal);
}

py::list Actors::signals() const {
    py::list signals;
    std::vector<float> values(size());
    for (std::uint32_t slot = 0; slot < grants().reads.count; ++slot) {
        forEachChunk([&](Chunk& chunk, std::size_t first) {
            std::ranges::copy(chunk.slot(grants_->reads, slot), &values[first]);
        });
        signals.append(inIdOrder(values));
    }
    return signals;
}

void Actors::setSignal(std::uint32_t slot, py::handle values) {
    if (slot >= grants().writes.count) throw py::index_error("the component has no such slot");
    const auto given = inChunkOrder<float>(values);
    forEachChunk([&](Chunk& chunk, std::size_t first) {
        std::copy_n(&given[first], chunk.size(), chunk.slot(grants_->writes, slot).begin());
    });
}

py::object Actors::active() const {
    std::vector<std::uint8_t> values(size());
    forEachChunk([&](Chunk& chunk, std::size_t first) { std::ranges::copy(chunk.active(), &values[first]); });
    return inIdOrder(values);
}

void Actors::trigger(py::handle holds) {
    const auto given = inChunkOrder<std::uint8_t>(holds);
    forEachChunk([&](Chunk& chunk, std::size_t first) { chunk.trigger(grants_->trigger, &given[first]); });
}

py::object Actors::field(const std::string& name, py::handle angles, py::handle distances) const {
    const EnergyField& field = *granted(grants().fields, name, "is not a field of the world");
    const auto turns = inChunkOrder<float>(angles);
    const auto reaches = inChunkOrder<float>(distances);
    if (!std::ranges::all_of(reaches, [](float reach) { return reach >= 0 && reach <= motion::kMaxDistance; })) {
        throw std::invalid_argument(fmt::format("a distance is from 0 to {} cells", motion::kMaxDistance));
    }
    std::vector<float> shares(size());
    forEachChunk([&](Chunk& chunk, std::size_t first) {
        const std::size_t count = chunk.size();
        Chunk::Array<float> headings;
        Chunk::Array<float> east;
        Chunk::Array<float> north;
        Chunk::Array<Cell> cells;
        std::ranges::copy(chunk.heading(), headings.begin());
        motion::turn(count, headings.data(), &turns[first]);
        motion::directions(count, headings.data(), east.data(), north.data());
        for (std::size_t i = 0; i < count; ++i) {
            east[i] *= reaches[first + i];
            north[i] *= reaches[first + i];
        }
        motion::cellsAt(count, chunk.bounds(), chunk.x().data(), chunk.y().data(), east.data(), north.data(),
                        {.ahead = 1}, cells.data());
        field.fullness({cells.data(), count}, {&shares[first], count});
    });
    return inIdOrder(shares);
}

py::object Actors::count(const std::string& kind) const {
    const april::Neighbours& seen = granted(grants().seen, kind, kUnseen);
    std::vector<std::int64_t> counts(size());
    forEachChunk([&](Chunk& chunk, std::size_t first) {
        for (std::size_t i = 0; i < chunk.size(); ++i) {
            chunk.forEachNeighbour(seen, i, [&](const auto&) { ++counts[first + i]; });
        }
    });
    return inIdOrder(counts);
}

py::tuple Actors::nearest(const std::string& kind) const {
    const april::Neighbours& seen = granted(grants().seen, kind, kUnseen);
    std::vector<float> east(size(), std::numeric_limits<float>::quiet_NaN());
    std::vector<float> north = east;
    Chunk::Array<float> radii;
    radii.fill(seen.radius);
    forEachChunk([&](Chunk& chunk, std::size_t first) {
        Chunk::Array<Neighbour<float>> found;
        chunk.findNearest(seen, radii.data(), found);
        for (std::size_t i = 0; i < chunk.size(); ++i) {
            if (found[i].id == kNoId) continue;
            east[first + i] = found[i].dx;
            north[first + i] = found[i].dy;
        }
    });
    return py::make_tuple(inIdOrder(east), inIdOrder(north));
}

void Actors::turn(py::handle degrees) {
    const auto given = inChunkOrder<float>(degrees);
    forEachChunk([&](Chunk& chunk, std::size_t first) { chunk.turn(&given[first]); });
}

void Actors::go(py::handle distances) {
    const auto given = inChunkOrder<float>(distances);
    forEachChunk([&](Chunk& chunk, std::size_t first) { chunk.go(&given[first]); });
}

void Actors::move(py::handle east, py::handle north) {
    const auto dx = inChunkOrder<float>(east);
    const auto dy = inChunkOrder<float>(north);
    forEachChunk([&](Chunk& chunk, std::size_t first) { chunk.move(&dx[first], &dy[first]); });
}

py::object Actors::spend(py::handle most) {
    auto amounts = inChunkOrder<Energy>(most);
    forEachChunk([&](Chunk& chunk, std::size_t first) {
        for (std::size_t i = 0; i < chunk.size(); ++i) amounts[first + i] = chunk.spend(i, amounts[first + i]);
    });
    return inIdOrder(amounts);
}

template <class T>
void Actors::file(const std::optional<april::Claim<T>>& claim, py::handle wishes) {
    if (!claim) throw std::logic_error("declare the deed first, with `grazes`, `hunts`, `divides` or `mates`");
    const auto given = inChunkOrder<T>(wishes);
    forEachChunk([&](Chunk& chunk, std::size_t first) {
        std::copy_n(&given[first], chunk.size(), chunk.claim(*claim).begin());
    });
}

void Actors::claim(const std::string& deed, py::handle wishes) {
    if (deed == "graze") {
        file(grants().bites, wishes);
    } else if (deed == "hunt") {
        file(grants().hunts, wishes);
    } else {
        file(deed == "mate" ? grants().mates : grants().divides, wishes);
    }
}

}  // namespace orrery::python
