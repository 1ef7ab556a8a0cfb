#include <april/logic/uniqueid.h>

namespace april {

void UniqueId::insertId(ID id, const std::string& name) {
    if (id == InvalidId) return;
    byName_.erase({nameForId(id), id});
    byName_.emplace(name, id);
    names_[id] = name;
}

ID UniqueId::addNewId(const std::string& name) {
    while (isIDAssigned(nextId_)) ++nextId_;
    insertId(nextId_, name);
    return nextId_++;
}

ID UniqueId::checkAddId(const std::string& name) {
    const ID found = idValue(name);
    return found != InvalidId || name.empty() ? found : addNewId(name);
}

void UniqueId::checkAddId(ID id, const std::string& name) {
    if (nameForId(id).empty()) insertId(id, name);
}

std::string UniqueId::nameForId(ID id) const {
    const auto found = names_.find(id);
    return found == names_.end() ? "" : found->second;
}

ID UniqueId::idValue(const std::string& name) const {
    const auto found = byName_.lower_bound({name, InvalidId});
    return name.empty() || found == byName_.end() || found->first != name ? InvalidId : found->second;
}

}  // namespace april
