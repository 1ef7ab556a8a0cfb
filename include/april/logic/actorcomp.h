#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include <april/logic/component.h>
#include <april/logic/dna.h>

namespace april {

class Actor;

/// A part of one actor, written as an object: override doSteps(). Its constructor gives the actor a second reference.
///
/// It is small, because a tick visits every part: its numbers are kept by its actor, and read as 0 without one.
class ActorComp : public Component {
public:
    /// Null if the actor was dead, could not pay for the part, removed it or is gone.
    [[nodiscard]] Actor* actor() const { return actor_; }

    /// What it adds to its actor's upkeep.
    [[nodiscard]] Energy cost() const;
    /// What is bound in it while its actor lives.
    [[nodiscard]] Energy energy() const;
    [[nodiscard]] bool isValid() const { return cost() > 0 && energy() > 0; }

    /// By default the ID that it was made for.
    [[nodiscard]] ID identificator() const override;
    /// The world's factory for that ID.
    [[nodiscard]] Factory* factory() const override;
    /// The world's name for that ID.
    [[nodiscard]] std::string myName() const;

    /// Parts are packed by size, so that a tick reads them densely.
    static void* operator new(std::size_t size);
    static void* operator new(std::size_t size, std::align_val_t alignment) { return ::operator new(size, alignment); }
    static void operator delete(void* part, std::size_t size);
    static void operator delete(void* part, std::align_val_t alignment) { ::operator delete(part, alignment); }

protected:
    ActorComp(Role role, Actor* actor, Energy cost, Energy energy);
    ~ActorComp() override;

    /// Called once a tick, with 1, on the thread that called advance().
    virtual void doSteps(int /*steps*/ = 1) {}

    /// The next older (-1) or newer (1) part of its role.
    [[nodiscard]] ActorComp* sibling(int step) const;

private:
    friend class PartList;
    friend class Schedule;

    Actor* actor_ = nullptr;
};

}  // namespace april
