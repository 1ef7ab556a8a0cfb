#pragma once

#include <optional>

#include <apollo/bw/definitions.h>

#include "apollo/bw/defs/type_reader.h"

/// One property or method of a .def file. Both throw DefinitionError.
namespace apollo::bw {

enum class Dialect : std::uint8_t { BigWorld, KBEngine };

/// Without its detail level, whose label may be defined later. Nothing for one that only an editor uses.
[[nodiscard]] std::optional<PropertyDef> readProperty(const Section& section, TypeReader& types, Dialect dialect);

[[nodiscard]] MethodDef readMethod(const Section& section, Side side, TypeReader& types, Dialect dialect);

/// Whether both take and return the same types.
[[nodiscard]] bool haveOneSignature(const MethodDef& a, const MethodDef& b);

}  // namespace apollo::bw
