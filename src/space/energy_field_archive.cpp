#include <orrery/space/energy_field.h>

#include <algorithm>
#include <vector>

#include <orrery/engine/archive.h>

namespace orrery {

void EnergyField::save(Archive& archive) const {
    withPlanes([&]<class Amount>(const Planes<Amount>& planes) {
        archive.lend("amounts", std::span<const Amount>(planes.amounts.data(), bounds().cells()));
    });
}

void EnergyField::load(const Archive& archive) {
    const std::size_t cells = bounds().cells();
    Energy spilt = 0;
    const auto take = [&]<class Saved>(Saved) {
        Buffer<Saved> saved;
        archive.fill("amounts", std::span(saved.reserve(cells), cells));
        withPlanes([&]<class Amount>(const Planes<Amount>& planes) {
            const Amount* caps = planes.caps.data();
            for (std::size_t cell = 0; cell < cells; ++cell) {
                const Energy kept = std::min<Energy>(saved[cell], caps != nullptr ? caps[cell] : spec_.cap);
                planes.amounts[cell] = static_cast<Amount>(kept);
                spilt += saved[cell] - kept;
            }
        });
    };
    switch (archive.type("amounts")) {
        case ValueType::U8: take(std::uint8_t{}); break;
        case ValueType::U16: take(std::uint16_t{}); break;
        default: take(std::uint32_t{});
    }
    if (spilt > ledger_->bound()) archive.refuse("holds more energy than is bound");
    ledger_->bookReleased(spilt);
}

}  // namespace orrery
