#pragma once

#include <memory>
#include <vector>

#include <orrery/engine/model.h>

#include "python/bindings.h"

namespace orrery::python {

/// The native half of a Python model: its simulation, and the spaces, kinds and events that C++ would have as members.
///
/// Every Python handle and array shares in owning it, so none can dangle. It holds the Python model in turn, and the
/// garbage collector cannot see that cycle: whoever drives the simulation breaks it with release().
class Script : public std::enable_shared_from_this<Script> {
public:
    Script(std::uint64_t seed, Parameters& parameters);
    Script(const Script&) = delete;
    Script& operator=(const Script&) = delete;
    ~Script();

    [[nodiscard]] Simulation& simulation() { return simulation_; }
    [[nodiscard]] Model& model() const { return *model_; }

    template <class T, class... Args>
    std::shared_ptr<T> add(Args&&... args) {
        auto member = std::make_shared<T>(std::forward<Args>(args)...);
        members_.push_back(member);
        return handleTo(*member);
    }

    template <class T>
    [[nodiscard]] std::shared_ptr<T> handleTo(T& part) {
        return {shared_from_this(), &part};
    }

    /// Keeps a Python object until release(), under the number that it returns. The first is the Python model.
    std::size_t keep(py::object object);
    /// Raises ReferenceError after release().
    [[nodiscard]] py::object kept(std::size_t number) const;
    void release() { std::exchange(kept_, {}).clear(); }

private:
    Simulation simulation_;
    Model* model_;
    std::vector<std::shared_ptr<void>> members_;
    std::vector<py::object> kept_;
};

/// None unless it is a Python model's.
[[nodiscard]] py::object pythonModelOf(const Simulation& simulation);

}  // namespace orrery::python
