#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <april/batch/table_component.h>

#include "python/arrays.h"

namespace orrery::python {

/// What a Python component's declaration got.
struct Grants {
    const Table* table = nullptr;
    april::Slots reads;   ///< The inputs; for an actuator, its own outputs.
    april::Slots writes;  ///< A sensor's own inputs, or a brain's outputs.
    april::Genes weights;
    std::map<std::string, april::Locus> genes;
    april::Trigger trigger;
    std::map<std::string, const EnergyField*> fields;
    std::map<std::string, april::Neighbours> seen;
    std::optional<april::Claim<std::uint32_t>> bites;
    std::optional<april::Claim<float>> hunts;
    std::optional<april::Claim<std::uint8_t>> divides;
    std::optional<april::Claim<std::uint8_t>> mates;
};

/// One kind's chunks as one batch in id order, so that nothing in Python can depend on the order of the rows.
/// Python may keep it, but after close() every call throws std::logic_error.
class Actors {
public:
    Actors(const Grants& grants, std::span<april::Chunk> chunks);
    void close() { chunks_ = {}; }

    [[nodiscard]] std::size_t size() const { return rows_.size(); }
    [[nodiscard]] Tick time() const { return chunks().front().time(); }
    [[nodiscard]] py::object read(const std::string& column) const;
    void write(const std::string& column, py::handle values);
    /// By name, each actor's value.
    [[nodiscard]] py::dict genes() const;
    [[nodiscard]] py::object weights() const;
    [[nodiscard]] py::object draw(const std::string& purpose, bool normal) const;

    /// A list with an array for each slot.
    [[nodiscard]] py::list signals() const;
    void setSignal(std::uint32_t slot, py::handle values);
    [[nodiscard]] py::object active() const;
    void trigger(py::handle holds);

    [[nodiscard]] py::object field(const std::string& name, py::handle angles, py::handle distances) const;
    /// For each actor: how many of the kind it sees, and the way to the nearest.
    [[nodiscard]] py::object count(const std::string& kind) const;
    [[nodiscard]] py::tuple nearest(const std::string& kind) const;

    void turn(py::handle degrees);
    void go(py::handle distances);
    void move(py::handle east, py::handle north);
    py::object spend(py::handle most);
    /// `deed` is "graze", "hunt", "divide" or "mate".
    void claim(const std::string& deed, py::handle wishes);

private:
    [[nodiscard]] std::span<april::Chunk> chunks() const;
    [[nodiscard]] const Grants& grants() const;

    /// Calls `visit(chunk, first)`, where `first` counts the actors of the chunks before.
    template <class Visit>
    void forEachChunk(const Visit& visit) const;
    template <class T>
    [[nodiscard]] std::vector<T> inChunkOrder(py::handle values) const;
    template <class T>
    [[nodiscard]] py::object inIdOrder(const std::vector<T>& values) const;
    template <class T>
    void file(const std::optional<april::Claim<T>>& claim, py::handle wishes);

    const Grants* grants_;
    std::span<april::Chunk> chunks_;
    std::vector<Row> rows_;    ///< By id.
    std::vector<Row> places_;  ///< By id: where each stands among the chunks' actors.
};

}  // namespace orrery::python
