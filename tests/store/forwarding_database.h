#pragma once

#include <orrery/store/sqlite_database.h>

namespace apollo::bw::heroes {

/// A real database, whose writes a test can hold up or refuse.
class ForwardingDatabase : public Database {
public:
    explicit ForwardingDatabase(const char* file) : real_(file) {}

    std::vector<DatabaseId> write(std::span<const Record> records) override { return real_.write(records); }
    std::optional<Record> read(DatabaseId id) override { return real_.read(id); }
    std::vector<DatabaseId> find(std::string_view type, std::string_view key, std::string_view value) override {
        return real_.find(type, key, value);
    }
    std::vector<DatabaseId> autoLoaded() override { return real_.autoLoaded(); }

private:
    orrery::SqliteDatabase real_;
};

}  // namespace apollo::bw::heroes
