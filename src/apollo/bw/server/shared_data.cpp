#include <apollo/bw/shared_data.h>

#include <apollo/bw/codec.h>

namespace apollo::bw {

const Value* SharedData::find(const Value& key) const {
    const auto found = entries_.find(encodedAny(key));
    return found == entries_.end() ? nullptr : &found->second.second;
}

void SharedData::set(const Value& key, const Value& value) {
    entries_.insert_or_assign(encodedAny(key), std::pair(key, DataType::plain(TypeKind::Python)->checked(value)));
}

bool SharedData::erase(const Value& key) { return entries_.erase(encodedAny(key)) != 0; }

Dict SharedData::entries() const {
    Dict entries;
    for (const auto& [bytes, entry] : entries_) entries.push_back(entry);
    return entries;
}

}  // namespace apollo::bw
