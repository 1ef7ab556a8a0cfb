#pragma once

#include <cstddef>
#include <map>
#include <string>

#include <apollo/bw/data_type.h>

#include "apollo/bw/defs/section.h"

namespace apollo::bw {

/// Reads types and their defaults, and keeps a game's aliases. Calls throw DefinitionError.
class TypeReader {
public:
    /// The root of alias.xml or types.xml.
    void readAliases(const Section& root);

    /// An element whose text names a type, such as `<Type>` or `<Arg>`.
    [[nodiscard]] TypeRef read(const Section& section);
    /// An element that has a `<Type>`, and perhaps a `<Default>`.
    [[nodiscard]] TypeRef readMember(const Section& member);

private:
    /// Of a type with its aliases written out, which a few lines could otherwise make endless.
    struct Bulk {
        std::size_t parts = 1;
        std::size_t depth = 0;
    };

    [[nodiscard]] TypeRef withDefault(TypeRef type, const Section* stated);
    [[nodiscard]] TypeKind kindOf(const Section& section) const;
    void readFields(const Section& section, DataType& type);
    [[nodiscard]] TypeRef measured(DataType type, const Section& section);

    std::map<std::string, TypeRef, std::less<>> aliases_;
    std::map<TypeRef, Bulk> bulks_;
};

}  // namespace apollo::bw
