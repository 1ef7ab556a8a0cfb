#pragma once

#include <array>

#include "serve/viewer/atlas.h"
#include "serve/viewer/families.h"
#include "serve/viewer/frame.h"
#include "serve/viewer/orders.h"

namespace orrery::viewer {

/// All that is known of the actor that one watcher follows.
class Portrait {
public:
    Portrait() = default;
    Portrait(Id id, const Families& families);

    [[nodiscard]] Id id() const { return actor_.id; }
    /// As of the last paint().
    [[nodiscard]] bool mayLive() const { return !actor_.isGone; }

    [[nodiscard]] Json paint(const Atlas& atlas, Families& families, Frame& frame);
    /// A view that is tracking, moved to where the actor was last painted; any other as it is.
    [[nodiscard]] View tracked(View view) const;

private:
    /// Where somebody was last seen.
    struct Trace {
        Id id = kNoId;
        bool isGone = id == kNoId;
        std::optional<std::size_t> kind{};
        Row row = 0;

        bool isAlive(const Atlas& atlas);
    };

    struct Place {
        std::size_t map = 0;
        float x = 0;
        float y = 0;
    };

    void addPlace(Json& portrait, const Atlas& atlas, const Table& table);

    std::optional<Place> place_;
    Trace actor_;
    std::array<Trace, 2> parents_;
};

}  // namespace orrery::viewer
