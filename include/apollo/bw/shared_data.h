#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <utility>

#include <apollo/bw/value.h>

namespace apollo::bw {

/// Values that all of a server's entities share, under keys of any kind. A restart empties it.
class SharedData {
public:
    /// Null if there is none. Valid until that key is next set or erased.
    [[nodiscard]] const Value* find(const Value& key) const;
    /// Throws GameError for a key or a value past the limits of size and depth.
    void set(const Value& key, const Value& value);
    bool erase(const Value& key);

    [[nodiscard]] std::size_t size() const { return entries_.size(); }
    /// A copy, in an order that depends only on the keys.
    [[nodiscard]] Dict entries() const;

private:
    std::map<std::string, std::pair<Value, Value>, std::less<>> entries_;  ///< By the key's encoding.
};

}  // namespace apollo::bw
