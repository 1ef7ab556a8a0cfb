#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <april/logic/director.h>
#include <april/logic/world.h>

namespace orrery {

/// Ends each tick by topping kinds up with new founders, as far as the free energy pays for them.
class RestockingDirector final : public april::Director {
public:
    using Director::Director;

    /// Also adds the measure NAME.restocked: how many have been added in all.
    void keepAtLeast(const std::string& name, april::ID kind, std::uint64_t least);

    void advance() override;
    bool save(Archive& archive) const override;
    bool load(const Archive& archive) override;

private:
    struct Stock {
        const Table* table;
        april::ID kind;
        std::uint64_t least;
        std::uint64_t added = 0;
    };

    std::vector<Stock> stocks_;
};

}  // namespace orrery
