#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "april/life/courtship.h"
#include "april/life/kind.h"

namespace april {

class Life;

/// Settles the claims for children.
class Births {
public:
    explicit Births(Life& life) : life_(&life), courtship_(life) {}

    void settle();

    /// Adds founders to a plain kind, as many as the free pool pays for. Returns how many.
    static std::uint64_t found(Life& life, Kind& kind, std::uint64_t count);

private:
    struct Birth {
        std::uint64_t order;  ///< The parent's row of cells, then its id, which is assumed to fit 48 bits.
        Kind* kind;
        std::uint32_t claim;
        Row parent;
        Row partner;  ///< The parent again, for a child of one.
    };

    void collectDivisions(Kind& kind, const ClaimColumn& claim, std::uint32_t number);
    void collectMatings(Kind& kind, const ClaimColumn& claim, std::uint32_t number);
    void file(Kind& kind, std::uint32_t claim, Row parent, Row partner);
    /// Empty unless someone observes the kind.
    std::span<const orrery::Parents> parentsOf(const Kind& kind, std::span<const Birth* const> births);
    void deliverToColumns(std::span<const Birth> births);
    void deliverToFactories(std::span<const Birth> births);

    Life* life_;
    bool filingPlain_ = false;
    std::vector<Birth> plain_;
    std::vector<Birth> withObjects_;
    std::vector<Id> ids_;
    std::vector<const Birth*> ofKind_;
    std::vector<orrery::Parents> parents_;
    Courtship courtship_;
};

}  // namespace april
