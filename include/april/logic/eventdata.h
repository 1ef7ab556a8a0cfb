#pragma once

#include <cstdint>

#include <april/logic/world.h>

namespace april {

class EventLine;

/// One event. Put its content in the payload, or derive from it. Sensors read it in place on its line.
class EventData : public Component {
public:
    /// It will last one tick from when it is posted.
    EventData() = default;
    /// It will last `ticks` from now.
    EventData(World* world, std::uint64_t ticks);

    /// It leaves its line at the end of the first tick at or after this time.
    [[nodiscard]] std::uint64_t discardTime() const { return discardTime_; }

    /// The next older on its line.
    [[nodiscard]] EventData* next() const override { return older_; }
    [[nodiscard]] EventData* prev() const override { return newer_; }

protected:
    ~EventData() override = default;

private:
    friend class Archivist;
    friend class EventLine;

    std::uint64_t discardTime_ = 0;
    EventLine* line_ = nullptr;
    EventData* older_ = nullptr;
    EventData* newer_ = nullptr;
};

}  // namespace april
