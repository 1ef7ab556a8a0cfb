#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>

#include <april/april.h>

namespace april {

/// A world's IDs and their names, which are case-sensitive.
class UniqueId {
public:
    /// Overwrites the name of an ID that exists. InvalidId is ignored.
    void insertId(ID id, const std::string& name);

    /// The lowest ID that was never handed out and is not taken.
    ID addNewId(const std::string& name = "");

    /// Finds the name, or adds it. "" gives InvalidId.
    ID checkAddId(const std::string& name);

    /// Writes only if the ID is absent or has no name.
    void checkAddId(ID id, const std::string& name);

    /// "" for an unknown ID.
    [[nodiscard]] std::string nameForId(ID id) const;

    /// The lowest ID of that name; InvalidId for an unknown or empty name.
    [[nodiscard]] ID idValue(const std::string& name) const;

    [[nodiscard]] bool isIDAssigned(ID id) const { return names_.contains(id); }
    [[nodiscard]] const std::map<ID, std::string>& allocatedIds() const { return names_; }

    /// Whether both hold the same IDs under the same names.
    [[nodiscard]] bool sameUId(const UniqueId& other) const { return names_ == other.names_; }
    [[nodiscard]] bool sameUId(const UniqueId* other) const { return other != nullptr && sameUId(*other); }

private:
    friend class Archivist;

    std::map<ID, std::string> names_;
    std::set<std::pair<std::string, ID>> byName_;
    ID nextId_ = 1;
};

}  // namespace april
