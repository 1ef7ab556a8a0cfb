#include <orrery/engine/part.h>

#include <orrery/engine/archive.h>

namespace orrery {

void Part::save(Archive& archive) const { archive.refuse("cannot be saved: this part does not override save()"); }

void Part::load(const Archive& archive) { archive.refuse("cannot be loaded: this part does not override load()"); }

std::uint64_t Part::digestOfSaved() const {
    Archive archive;
    save(archive);
    return archive.digest();
}

}  // namespace orrery
