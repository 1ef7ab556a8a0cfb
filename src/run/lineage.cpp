#include "run/lineage.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "run/csv_file.h"

namespace orrery {

Lineage::Lineage(std::shared_ptr<Simulation> simulation, LineageScope scope)
    : simulation_(std::move(simulation)), scope_(scope), tables_(simulation_->all<Table>()) {
    for (const Table* table : tables_) valuesALife_ = std::max(valuesALife_, table->namedValues().size());
    for (std::uint32_t number = 0; number < tables_.size(); ++number) {
        const Table& table = *tables_[number];
        const AnyColumn* births = table.findColumn("birth");
        const bool dated = births != nullptr && births->type() == valueTypeOf<Tick>();
        for (const Row row : table.rowsById()) {
            const Tick origin = dated ? Column<Tick>(*births).values(row)[0] : simulation_->time();
            append({table.ids()[row], {}, origin, kAlive, number, 0});
        }
    }
    sizeToPrune_ = 2 * lives_.size();
    for (Table* table : tables_) table->setObserver(this);
}

Lineage::~Lineage() { leaveTables(); }

void Lineage::leaveTables() {
    for (Table* table : tables_) table->setObserver(nullptr);
}

void Lineage::follow(std::shared_ptr<Simulation> simulation) {
    leaveTables();
    for (Table*& table : tables_) {
        table = simulation->find<Table>(table->name());
        table->setObserver(this);
    }
    simulation_ = std::move(simulation);
}

void Lineage::append(const Life& life) {
    if (!places_.contains(life.id)) places_.insert(life.id, lives_.size());
    lives_.push_back(life);
    values_.resize(lives_.size() * valuesALife_);
}

void Lineage::added(const Table& table, std::span<const Id> ids, std::span<const Parents> parents) {
    if (relay_ != nullptr) relay_->added(table, ids, parents);
    const Tick now = simulation_->time();
    if (lives_.size() >= sizeToPrune_) prune(now);  // Who died in this tick may yet be named as a parent.
    const auto number = static_cast<std::uint32_t>(std::ranges::find(tables_, &table) - tables_.begin());
    for (std::size_t i = 0; i < ids.size(); ++i) {
        append({ids[i], parents.empty() ? Parents{} : parents[i], now, kAlive, number, 0});
    }
}

void Lineage::removing(const Table& table, Row row, Cause cause) {
    const std::size_t* place = places_.find(table.ids()[row]);
    if (place == nullptr) return;
    lives_[*place].destruction = simulation_->time();
    lives_[*place].cause = static_cast<std::uint32_t>(cause);
    noteValues(table, row, *place);
}

void Lineage::noteValues(const Table& table, Row row, std::size_t place) {
    std::size_t at = place * valuesALife_;
    for (const NamedValue& value : table.namedValues()) values_[at++] = value.of(row);
}

void Lineage::noteLivingValues(const Table& table) {
    for (Row row = 0; valuesALife_ > 0 && row < table.rows(); ++row) {
        if (const std::size_t* place = places_.find(table.ids()[row])) noteValues(table, row, *place);
    }
}

void Lineage::prune(Tick tick) {
    if (scope_ == LineageScope::All) return;
    std::vector<std::uint8_t> wanted(lives_.size());
    for (std::size_t place = lives_.size(); place-- > 0;) {
        const Life& life = lives_[place];
        if (life.destruction < tick && wanted[place] == 0) continue;
        wanted[place] = 1;
        for (const Id parent : {life.parents.first, life.parents.second}) {
            if (const std::size_t* found = parent == kNoId ? nullptr : places_.find(parent)) wanted[*found] = 1;
        }
    }
    std::size_t kept = 0;
    for (std::size_t place = 0; place < lives_.size(); ++place) {
        if (wanted[place] == 0) continue;
        for (std::size_t n = 0; n < valuesALife_; ++n) {
            values_[(kept * valuesALife_) + n] = values_[(place * valuesALife_) + n];
        }
        lives_[kept++] = lives_[place];
    }
    values_.resize(kept * valuesALife_);
    if (kept < lives_.size()) {
        lives_.resize(kept);
        reindex();
    }
    // So that the work of pruning is a constant for each birth.
    constexpr std::size_t kLeastBirths = 4096;
    sizeToPrune_ = (2 * kept) + kLeastBirths;
}

void Lineage::reindex() {
    places_ = {};
    for (std::size_t place = 0; place < lives_.size(); ++place) {
        if (!places_.contains(lives_[place].id)) places_.insert(lives_[place].id, place);
    }
}

void Lineage::save(Archive& archive) {
    prune(kAlive);
    archive.lendBytes("lives", ValueType::U32, std::as_bytes(std::span(lives_)));
    archive.lend<float>("values", values_);
}

void Lineage::load(const Archive& archive) {
    lives_.resize(archive.count("lives", ValueType::U32) * sizeof(std::uint32_t) / sizeof(Life));
    archive.fillBytes("lives", ValueType::U32, std::as_writable_bytes(std::span(lives_)));
    values_.resize(lives_.size() * valuesALife_);
    archive.fill("values", std::span(values_));
    for (const Life& life : lives_) {
        if (life.id == kNoId || life.table >= tables_.size() || life.cause > tables_[life.table]->tolls().size()) {
            archive.refuse("has an actor that the model cannot have had");
        }
    }
    reindex();
    sizeToPrune_ = 2 * lives_.size();
}

std::vector<std::size_t> Lineage::placesById() const {
    std::vector<std::pair<Id, std::size_t>> order(lives_.size());
    for (std::size_t place = 0; place < lives_.size(); ++place) order[place] = {lives_[place].id, place};
    // They are nearly in order, which suits a merge sort.
    std::ranges::stable_sort(order, {}, &std::pair<Id, std::size_t>::first);
    std::vector<std::size_t> places(order.size());
    std::ranges::transform(order, places.begin(), &std::pair<Id, std::size_t>::second);
    return places;
}

void Lineage::write(const std::filesystem::path& file) {
    prune(kAlive);
    std::vector<std::string> header{"id", "ancestor_list", "origin_time", "destruction_time", "kind", "cause"};
    const auto firstValue = std::ssize(header);
    // For each table and each of the last columns, which of its values goes there; past its count for none.
    std::vector<std::vector<std::size_t>> shown(tables_.size());
    for (std::size_t number = 0; number < tables_.size(); ++number) {
        const Table& table = *tables_[number];
        for (std::size_t n = 0; n < table.namedValues().size(); ++n) {
            std::string name = table.namedValues()[n].name;
            if (std::count(header.begin(), header.begin() + firstValue, name) != 0) name.insert(0, table.name() + '.');
            const auto column = std::ranges::find(header, name) - header.begin();
            if (column == std::ssize(header)) header.push_back(name);
            for (auto& columns : shown) columns.resize(header.size() - firstValue, valuesALife_);
            shown[number][column - firstValue] = n;
        }
        noteLivingValues(table);
    }
    replaceCsvFile(file, header, [&](CsvFile& csv) {
        for (const std::size_t place : placesById()) {
            writeLife(csv, lives_[place]);
            for (const std::size_t n : shown[lives_[place].table]) {
                if (n < valuesALife_) {
                    csv.add(values_[(place * valuesALife_) + n]);
                } else {
                    csv.addText("");
                }
            }
            csv.endRow();
        }
    });
}

void Lineage::writeLife(CsvFile& csv, const Life& life) const {
    csv.add(Number(life.id));
    const auto [first, second] = life.parents;
    if (first != kNoId && second != kNoId) {
        csv.addText(fmt::format("[{},{}]", first, second));
    } else {
        csv.addText(first == second ? "[none]" : fmt::format("[{}]", std::max(first, second)));
    }
    csv.add(Number(life.origin));
    if (life.destruction == kAlive) {
        csv.addText("");
    } else {
        csv.add(Number(life.destruction));
    }
    const Table& table = *tables_[life.table];
    csv.addText(table.name());
    csv.addText(life.cause == 0 ? std::string_view() : table.tolls()[life.cause - 1].cause);
}

}  // namespace orrery
