#pragma once

#include <april/plugins/catalogue.h>

namespace april {

void addBuiltInTypes(Catalogue& catalogue);

}  // namespace april
