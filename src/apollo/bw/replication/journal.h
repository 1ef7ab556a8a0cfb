#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "apollo/bw/replication/records.h"

namespace apollo::bw::replication {

/// What has happened in this tick, in order, as records that are encoded once for however many clients.
class Journal {
public:
    using Number = std::uint32_t;
    static constexpr Number kNone = std::numeric_limits<Number>::max();

    struct Entry {
        Record record;
        std::uint8_t level = kAnyLevel;  ///< Of a change: other clients get it only inside this level.
        bool superseded = false;
        float reach = kAnyDistance;           ///< Of a call, to other clients.
        EntityId viewer = INVALID_ENTITY_ID;  ///< Of a call that is for one player's client only.
        Number earlier = kNone;               ///< The last one about the same subject.
        std::size_t offset = 0;               ///< Of its body.
        std::size_t size = 0;
    };

    /// `writeBody(ByteWriter&)` gives all that follows the record's first byte and its target.
    template <class WriteBody>
    Number add(Entry entry, const WriteBody& writeBody) {
        entry.offset = bodies_.size();
        ByteWriter out(bodies_, Peer::Client);
        writeBody(out);
        entry.size = bodies_.size() - entry.offset;
        entries_.push_back(entry);
        return static_cast<Number>(entries_.size() - 1);
    }

    /// For SendLatestOnly: the entry takes the place of an earlier one for this member and audience.
    void supersede(Number number, const void* member, const Address& audience) {
        const auto [latest, isFirst] =
            latest_.try_emplace({member, audience.id, audience.route, audience.viewer}, number);
        if (!isFirst) entries_[std::exchange(latest->second, number)].superseded = true;
    }

    [[nodiscard]] Entry& operator[](Number number) { return entries_[number]; }
    [[nodiscard]] const Entry& operator[](Number number) const { return entries_[number]; }

    void write(std::string& out, Number number, Target target) const {
        const Entry& entry = entries_[number];
        if (entry.superseded) return;
        out.push_back(static_cast<char>(entry.record));
        if (entry.record == Record::Change || entry.record == Record::Call) ByteWriter(out).writeCount(target);
        out.append(bodies_, entry.offset, entry.size);
    }

    void clear() {
        entries_.clear();
        bodies_.clear();
        latest_.clear();
    }

private:
    std::vector<Entry> entries_;
    std::string bodies_;
    std::map<std::tuple<const void*, EntityId, Route, EntityId>, Number> latest_;
};

}  // namespace apollo::bw::replication
