#pragma once

#include <map>
#include <string>

#include <orrery/run/model.h>

#include "run/input/document.h"
#include "serve/viewer/atlas.h"

namespace orrery::viewer {

/// Parameters' names, with their values in TOML.
using Edits = std::map<std::string, std::string>;

/// A text may name a file of the server's, so the page only shows it. The seed and the last tick are not parameters.
[[nodiscard]] bool isEditable(const Parameter& parameter);

/// What seldom changes: maps, kinds, what they can be coloured by, and the parameters, some with edits that wait.
[[nodiscard]] Json describeWorld(const LoadedModel& model, const Atlas& atlas, const Edits& waiting);

}  // namespace orrery::viewer
