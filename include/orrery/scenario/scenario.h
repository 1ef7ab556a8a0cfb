#pragma once

#include <april/plugins/catalogue.h>
#include <orrery/run/model.h>

namespace orrery {

/// Builds the April world of a scenario or of an earlier run.json, started and at tick 0. The simulation keeps the
/// world alive, and its tick is the world's. Throws InputError. It never loads code: a type must be in the catalogue.
[[nodiscard]] LoadedModel loadScenario(const ModelRequest& request, const april::Catalogue& catalogue = {});

}  // namespace orrery
