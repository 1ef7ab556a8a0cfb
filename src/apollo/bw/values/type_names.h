#pragma once

#include <array>
#include <string_view>

#include <apollo/bw/data_type.h>

namespace apollo::bw {

/// By TypeKind.
inline constexpr auto kTypeNames = std::to_array<std::string_view>({
    "INT8",       "UINT8",     "INT16",   "UINT16",  "INT32",   "UINT32",         "INT64",   "UINT64",  "FLOAT32",
    "FLOAT64",    "VECTOR2",   "VECTOR3", "VECTOR4", "STRING",  "UNICODE_STRING", "BLOB",    "ARRAY",   "TUPLE",
    "FIXED_DICT", "USER_TYPE", "PYTHON",  "PY_DICT", "PY_LIST", "PY_TUPLE",       "MAILBOX", "UDO_REF",
});
static_assert(kTypeNames.size() == static_cast<std::size_t>(TypeKind::UdoRef) + 1);

}  // namespace apollo::bw
