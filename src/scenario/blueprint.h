#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <april/logic/world.h>
#include <april/plugins/catalogue.h>

#include "run/input/document.h"
#include "scenario/founders.h"

namespace orrery {

/// A scenario in the words of April's API, in the order of its file. Each `key` is for refusals.
struct Blueprint {
    struct Field {
        KeyPath key;
        EnergyFieldSpec spec;
    };

    struct Kind {
        KeyPath key;
        april::KindSpec spec;
        KeyPath foundersKey;
        std::uint64_t founders = 0;
        std::optional<FounderFile> file = std::nullopt;  ///< Its text is the document's.
        std::optional<std::uint64_t> restock = std::nullopt;
    };

    april::WorldSpec world;
    std::vector<Field> fields;
    std::vector<Kind> kinds;
};

/// Checks every key, and gives `model` its name and length. Throws InputError.
[[nodiscard]] Blueprint readBlueprint(Document& document, const april::Catalogue& catalogue, LoadedModel& model);

}  // namespace orrery
