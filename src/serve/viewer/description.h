#pragma once

#include <map>
#include <string>

#include <orrery/run/model.h>

#include "run/input/document.h"
#include "serve/viewer/atlas.h"

namespace orrery::viewer {

/// Parameters' names, with their values in TOML.
using Edits = std::map<std::string, std::string>;

/// KEY=VALUE for an edit from the page. Throws InputError unless it is a value of that parameter's own type, and not a
/// text: that could name a file of the server's.
[[nodiscard]] std::string settingFor(const LoadedModel& model, const std::string& name, const std::string& value);

/// What seldom changes: maps, kinds, what they can be coloured by, and the parameters, some with edits that wait.
[[nodiscard]] Json describeWorld(const LoadedModel& model, const Atlas& atlas, const Edits& waiting);

}  // namespace orrery::viewer
