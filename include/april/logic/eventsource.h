#pragma once

#include <cstddef>

#include <april/logic/world.h>

namespace april {

/// Runs once a tick, before the actors, for as long as its world lasts. Its constructor gives the world a second
/// reference. One made during a tick first runs in the next.
class EventSource : public Component {
public:
    explicit EventSource(World* world);

    [[nodiscard]] World* world() const { return world_.get(); }

    /// By default the ID that it was made for.
    [[nodiscard]] ID identificator() const override { return id_; }
    [[nodiscard]] Factory* factory() const override;
    [[nodiscard]] EventSource* next() const override;
    [[nodiscard]] EventSource* prev() const override;

protected:
    ~EventSource() override;

    virtual void doSteps(int /*steps*/ = 1) {}

private:
    friend class Archivist;
    friend class Events;

    WorldLink world_;
    ID id_ = InvalidId;
    std::size_t place_ = 0;  ///< Among the world's sources.
};

}  // namespace april
