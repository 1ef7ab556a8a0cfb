#include <apollo/bw/energy_accounts.h>

#include <vector>

#include <orrery/engine/archive.h>

namespace apollo::bw {

EnergyAccounts& EnergyAccounts::of(orrery::Simulation& world) {
    const std::vector<EnergyAccounts*> present = world.all<EnergyAccounts>();
    return present.empty() ? world.add<EnergyAccounts>() : *present.front();
}

orrery::Energy EnergyAccounts::energyHeld() const {
    orrery::Energy sum = 0;
    for (const auto& [owner, held] : balances) sum += held;
    return sum;
}

void EnergyAccounts::save(orrery::Archive& archive) const {
    std::vector<std::int64_t> owners;
    std::vector<orrery::Energy> amounts;
    for (const auto& [owner, held] : balances) {
        owners.push_back(owner);
        amounts.push_back(held);
    }
    archive.put("owners", owners);
    archive.put("amounts", amounts);
}

void EnergyAccounts::load(const orrery::Archive& archive) {
    const auto owners = archive.get<std::vector<std::int64_t>>("owners");
    const auto amounts = archive.get<std::vector<orrery::Energy>>("amounts");
    if (owners.size() != amounts.size()) archive.refuse("there are not as many amounts as owners");
    balances.clear();
    for (std::size_t each = 0; each < owners.size(); ++each) balances[owners[each]] += amounts[each];
}

}  // namespace apollo::bw
