#include <orrery/space/energy_field.h>

#include <algorithm>
#include <limits>
#include <utility>

#include <orrery/engine/archive.h>

#include "space/cell_blocks.h"

namespace orrery {

EnergyField::EnergyField(std::string name, Bounds bounds, const Archive& layout, Simulation& simulation)
    : Field(std::move(name), bounds),
      spec_{.growth = layout.get<Energy>("growth"), .cap = layout.get<Energy>("cap")},
      largestCap_(layout.get<Energy>("largest_cap")),
      ledger_(&simulation.ledger()) {
    simulation.peers().requireAlone("loading a world by its own load()");
    if (spec_.growth > spec_.cap || spec_.cap > largestCap_ || largestCap_ > kMaxCap) layout.refuse("has wrong caps");
    if (layout.has("cover")) spec_.patches = {layout.get<double>("cover"), layout.get<double>("patch_size")};
    if (largestCap_ > std::numeric_limits<std::uint8_t>::max()) planes_.emplace<Planes<std::uint16_t>>();
    if (largestCap_ > std::numeric_limits<std::uint16_t>::max()) planes_.emplace<Planes<std::uint32_t>>();
    const auto fill = [&, cells = bounds.cells()](auto& planes) {
        planes.amounts.reserve(cells + 1);
        if (!spec_.patches && !layout.has("caps")) return;
        layout.fill("growths", std::span(planes.growths.reserve(cells + 1), cells));
        layout.fill("caps", std::span(planes.caps.reserve(cells + 1), cells));
    };
    std::visit(fill, planes_);
}

void EnergyField::saveLayout(Archive& archive) const {
    peers().requireAlone("saving a world by its own save()");
    archive.put("growth", spec_.growth);
    archive.put("cap", spec_.cap);
    archive.put("largest_cap", largestCap_);
    if (spec_.patches) {
        archive.put("cover", spec_.patches->cover);
        archive.put("patch_size", spec_.patches->size);
    }
    withPlanes([&]<class Amount>(const Planes<Amount>& planes) {
        if (planes.caps.data() == nullptr) return;
        archive.lend("growths", std::span<const Amount>(planes.growths.data(), bounds().cells()));
        archive.lend("caps", std::span<const Amount>(planes.caps.data(), bounds().cells()));
    });
}

void EnergyField::save(Archive& archive) const {
    withPlanes([&]<class Amount>(const Planes<Amount>& planes) {
        const std::span amounts(planes.amounts.data(), bounds().cells());
        archive.lendShare("amounts", valueTypeOf<Amount>(), std::as_bytes(ownLines().of(amounts, bounds())), peers());
    });
}

void EnergyField::load(const Archive& archive) {
    const CellBlock own = cellsOf(bounds(), ownLines());
    Energy spilt = 0;
    const auto take = [&]<class Saved>(Saved) {
        Buffer<Saved> saved;
        if (archive.count("amounts", valueTypeOf<Saved>()) != bounds().cells()) archive.refuse("is of another size");
        archive.fillShare("amounts", valueTypeOf<Saved>(), own.first * sizeof(Saved),
                          std::as_writable_bytes(std::span(saved.reserve(own.size), own.size)));
        withPlanes([&]<class Amount>(const Planes<Amount>& planes) {
            const Amount* caps = planes.caps.data();
            for (std::size_t cell = own.first; cell < own.end(); ++cell) {
                const Energy was = saved[cell - own.first];
                const Energy kept = std::min<Energy>(was, caps != nullptr ? caps[cell] : spec_.cap);
                planes.amounts[cell] = static_cast<Amount>(kept);
                spilt += was - kept;
            }
        });
    };
    switch (archive.type("amounts")) {
        case ValueType::U8: take(std::uint8_t{}); break;
        case ValueType::U16: take(std::uint16_t{}); break;
        default: take(std::uint32_t{});
    }
    spilt = peers().sum(spilt);
    if (spilt > ledger_->bound()) archive.refuse("holds more energy than is bound");
    ledger_->bookReleased(spilt);
}

}  // namespace orrery
