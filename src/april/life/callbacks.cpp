#include "april/life/callbacks.h"

#include "april/life/life.h"

namespace april {
namespace {

thread_local World* callingWorld = nullptr;
thread_local orrery::Random outsideAnyWorld(1);

}  // namespace

orrery::Random& callingStream() {
    return callingWorld != nullptr ? callingWorld->simulation().stream() : outsideAnyWorld;
}

Callbacks::Scope::Scope(World& world) : world_(&world), outerCaller_(std::exchange(callingWorld, &world)) {
    ++Life::of(world).callbacks.depth_;
}

Callbacks::Scope::~Scope() {
    Callbacks& callbacks = Life::of(*world_).callbacks;
    if (callbacks.depth_ == 1) callbacks.releaseDropped();
    --callbacks.depth_;
    callingWorld = outerCaller_;
}

void Callbacks::releaseDropped() {
    // NOLINTNEXTLINE(modernize-loop-convert): a destructor may drop more.
    for (std::size_t i = 0; i < dropped_.size(); ++i) {
        const Ref<Counted> last = std::move(dropped_[i]);
    }
    dropped_.clear();
}

}  // namespace april
