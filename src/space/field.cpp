#include <orrery/space/field.h>

#include <orrery/space/territory.h>

namespace orrery {

Lines Field::ownLines() const { return territory_ == nullptr ? Lines{0, bounds_.height} : territory_->own(); }

}  // namespace orrery
