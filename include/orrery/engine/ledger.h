#pragma once

#include <cassert>

#include <orrery/engine/types.h>

namespace orrery {

/// The energy budget. An account is any Energy that a part of the simulation reports as held, usually a table's cell.
/// A move that cannot be paid in full returns false and moves nothing.
class Ledger {
public:
    explicit Ledger(Energy total = 0) : total_(total), free_(total) {}

    [[nodiscard]] Energy total() const { return total_; }
    [[nodiscard]] Energy free() const { return free_; }
    [[nodiscard]] Energy bound() const { return total_ - free_; }

    /// Grows or shrinks the free pool; refused below what is bound.
    bool setTotal(Energy total) {
        if (total < bound()) return false;
        free_ = total - bound();
        total_ = total;
        return true;
    }

    static bool transfer(Energy& from, Energy& to, Energy amount) {
        if (from < amount) return false;
        from -= amount;
        to += amount;
        return true;
    }

    /// From the free pool to an account.
    bool draw(Energy& account, Energy amount) { return transfer(free_, account, amount); }

    /// From an account to the free pool.
    bool release(Energy& account, Energy amount) { return transfer(account, free_, amount); }

    /// Books at once what workers have added to many accounts.
    void bookDrawn(Energy sum) {
        assert(sum <= free_);
        free_ -= sum;
    }

    /// Books at once what workers have taken out of many accounts.
    void bookReleased(Energy sum) {
        assert(sum <= bound());
        free_ += sum;
    }

private:
    Energy total_;
    Energy free_;
};

}  // namespace orrery
