#include <april/logic/component.h>

#include <april/logic/world.h>

namespace april {

void Counted::decRef() const {
    if (references_.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
    // So that code which its destructor runs may hold it for a moment without deleting it again.
    references_.store(1U << 30, std::memory_order_relaxed);
    delete this;
}

WorldLink::WorldLink(World* world) : world_(world == nullptr ? nullptr : world->link_) {}

}  // namespace april
