#pragma once

#include <orrery/engine/mind.h>

#include "april/life/kind.h"

namespace april {

class Life;

/// Keeps a copy of a few actors' signals, which otherwise end with their chunk.
class SignalTap {
public:
    explicit SignalTap(Life& life) : life_(&life) {}

    void watch(std::span<const Id> ids);
    [[nodiscard]] std::optional<orrery::Mind> mindOf(Id id) const;

    /// Before the components run, during which no row moves.
    void findRows();
    /// When a frame's signals are final. Several threads may call it for different rows.
    void copyFrom(const Kind& kind, const Chunk::Frame& frame);

private:
    struct Watched {
        Id id = orrery::kNoId;
        const Kind* kind = nullptr;  ///< Null unless it lives.
        Row row = 0;
        bool hasActed = false;
        std::vector<float> slots{};
        std::vector<std::uint8_t> gates{};
    };

    void findRow(Watched& watched) const;
    [[nodiscard]] std::vector<orrery::Faculty> facultiesOf(Watched& watched, Role role) const;

    Life* life_;
    std::vector<Watched> watched_;
};

}  // namespace april
