#pragma once

#include <memory>
#include <vector>

#include <orrery/engine/id_map.h>
#include <orrery/engine/property.h>

#include "python/script.h"

namespace orrery::python {

/// How far a step or a search goes. Only a grid has diamonds.
struct Reach {
    double radius;
    bool diamond;
};

/// A Python model's kind of agent, with the same calls in any space. A place is (x, y), or (node, 0).
/// This class itself is a kind without a space, which refuses what needs one.
class Kind {
public:
    Kind(Script& script, std::unique_ptr<Agents> agents) : script_(&script), agents_(std::move(agents)) {}
    Kind(const Kind&) = delete;
    Kind& operator=(const Kind&) = delete;
    virtual ~Kind();

    [[nodiscard]] Script& script() const { return *script_; }
    [[nodiscard]] Agents& agents() const { return *agents_; }
    [[nodiscard]] const Table& table() const { return agents_->table(); }

    void addProperty(std::string name, const std::string& dtype, bool averaged, std::vector<std::string> labels);
    /// Says which subclass of the native Agent its objects have.
    void setClass(py::handle type);
    /// Always the same object for one agent; None for nobody and the dead.
    [[nodiscard]] py::object objectOf(Agent agent);

    virtual Agent add() { return agents_->add(); }
    virtual Agent addAt(Vec2 /*place*/) { refuse("has no place"); }
    [[nodiscard]] virtual Vec2 placeOf(ConstAgent /*agent*/) const { refuse("has no place"); }
    virtual bool moveTo(Agent /*agent*/, Vec2 /*place*/) { refuse("has no place"); }
    virtual bool moveToFreeCell(Agent /*agent*/) { refuse("is not on a grid"); }
    virtual void walk(Agent /*agent*/, Reach /*reach*/) { refuse("is neither on a grid nor on a network"); }
    /// Appends all within reach but `except`.
    virtual void findNear(Vec2 /*place*/, Reach /*reach*/, ConstAgent /*except*/, std::vector<Agent>& /*found*/) const {
        refuse("has no place");
    }
    [[nodiscard]] virtual Agent nearest(Vec2 /*place*/, double /*radius*/, ConstAgent /*asker*/) const {
        refuse("is not on a plane");
    }
    /// Whether one agent's move can block another's.
    [[nodiscard]] virtual bool movesCompete() const { return false; }

private:
    [[noreturn]] void refuse(const char* lack) const;
    void forgetDeadObjects();

    Script* script_;
    std::unique_ptr<Agents> agents_;
    std::vector<std::unique_ptr<AnyProperty>> properties_;
    std::size_t classNumber_ = 0;  ///< Among what the script keeps.
    std::vector<py::object> objects_;
    IdMap<py::handle> objectsById_;
};

/// The living agent that a Python object stands for.
struct Located {
    std::shared_ptr<Script> script;  ///< Keeps the kind alive while Python code runs.
    Kind* kind;
    Agent agent;
};

/// Raises ReferenceError for one that has been removed.
[[nodiscard]] Located locate(py::handle object);

}  // namespace orrery::python
