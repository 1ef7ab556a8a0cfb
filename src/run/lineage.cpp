#include "run/lineage.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "run/csv_file.h"

namespace orrery {

Lineage::Lineage(std::shared_ptr<Simulation> simulation, LineageScope scope)
    : simulation_(std::move(simulation)),
      scope_(scope),
      tables_(simulation_->all<Table>()),
      newLives_(peers().parcels()),
      newFates_(peers().parcels()) {
    for (const Table* table : tables_) valuesALife_ = std::max(valuesALife_, table->namedValues().size());
    valuesInHand_.resize(valuesALife_);
    for (std::uint32_t number = 0; number < tables_.size(); ++number) {
        const Table& table = *tables_[number];
        const AnyColumn* births = table.findColumn("birth");
        const bool dated = births != nullptr && births->type() == valueTypeOf<Tick>();
        for (const Row row : table.rowsById()) {
            const Tick origin = dated ? Column<Tick>(*births).values(row)[0] : simulation_->time();
            tell({table.ids()[row], {}, origin, kAlive, number, 0});
        }
    }
    deliver();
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

void Lineage::added(const Table& table, std::span<const Id> ids, std::span<const Parents> parents) {
    if (relay_ != nullptr) relay_->added(table, ids, parents);
    const auto number = static_cast<std::uint32_t>(std::ranges::find(tables_, &table) - tables_.begin());
    for (std::size_t i = 0; i < ids.size(); ++i) {
        tell({ids[i], parents.empty() ? Parents{} : parents[i], simulation_->time(), kAlive, number, 0});
    }
}

void Lineage::removing(const Table& table, Row row, Cause cause) {
    tell({table.ids()[row], simulation_->time(), static_cast<std::uint64_t>(cause)}, table, row);
}

void Lineage::tell(const Life& life, std::span<const float> values) {
    if (values.empty()) values = valuesInHand_;  // Any will do until its fate is known.
    if (!peers().several()) {
        append(life, values);
        return;
    }
    Parcel& parcel = newLives_[keeperOf(life.id)];
    parcel.put(life);
    parcel.putBytes(std::as_bytes(values));
}

void Lineage::tell(const Fate& fate, const Table& table, Row row) {
    std::ranges::transform(table.namedValues(), valuesInHand_.begin(),
                           [row](const NamedValue& value) { return value.of(row); });
    if (!peers().several()) {
        note(fate);
        return;
    }
    Parcel& parcel = newFates_[keeperOf(fate.id)];
    parcel.put(fate);
    parcel.putBytes(std::as_bytes(std::span(valuesInHand_)));
}

void Lineage::deliver() {
    if (!peers().several()) return;
    const auto forEachNews = [this]<class News>(Parcels& sent, News, const auto& use) {
        peers().deliver(std::exchange(sent, peers().parcels()), [&](Parcel& parcel) {
            const auto news = parcel.take<News>();
            parcel.fill(std::as_writable_bytes(std::span(valuesInHand_)));
            use(news);
        });
    };
    forEachNews(newLives_, Life{}, [this](const Life& life) { append(life, valuesInHand_); });
    forEachNews(newFates_, Fate{}, [this](const Fate& fate) { note(fate); });
}

void Lineage::append(const Life& life, std::span<const float> values) {
    if (!places_.contains(life.id)) places_.insert(life.id, lives_.size());
    lives_.push_back(life);
    values_.insert(values_.end(), values.begin(), values.end());
}

void Lineage::note(const Fate& fate) {
    const std::size_t* place = places_.find(fate.id);
    if (place == nullptr) return;
    lives_[*place].destruction = fate.destruction;
    lives_[*place].cause = static_cast<std::uint32_t>(fate.cause);
    std::ranges::copy(valuesInHand_, std::span(values_).subspan(*place * valuesALife_).begin());
}

void Lineage::endTick() {
    deliver();
    if (peers().any(lives_.size() >= sizeToPrune_)) prune();
}

std::vector<std::uint8_t> Lineage::findAncestors() const {
    std::vector<std::uint8_t> wanted(lives_.size());
    std::vector<std::size_t> open;
    Parcels elsewhere = peers().parcels();
    const auto wantPlace = [&](std::size_t place) {
        if (std::exchange(wanted[place], 1) == 0) open.push_back(place);
    };
    const auto want = [&](Id id) {
        if (id == kNoId) return;
        if (const std::size_t* place = places_.find(id)) {
            wantPlace(*place);
        } else if (keeperOf(id) != peers().rank()) {
            elsewhere[keeperOf(id)].put(id);
        }
    };
    for (std::size_t place = 0; place < lives_.size(); ++place) {
        if (lives_[place].destruction == kAlive) wantPlace(place);
    }
    // A generation a round.
    for (std::vector<std::size_t> children; peers().any(!open.empty()); children.clear()) {
        std::swap(children, open);
        for (const std::size_t place : children) {
            want(lives_[place].parents.first);
            want(lives_[place].parents.second);
        }
        peers().deliver(std::exchange(elsewhere, peers().parcels()), [&](Parcel& parcel) { want(parcel.take<Id>()); });
    }
    return wanted;
}

void Lineage::prune() {
    if (scope_ == LineageScope::All) return;
    const std::vector<std::uint8_t> wanted = findAncestors();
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
    deliver();
    prune();
    archive.lendShare("lives", ValueType::U32, std::as_bytes(std::span(lives_)), peers());
    archive.lendShare("values", ValueType::F32, std::as_bytes(std::span(values_)), peers());
}

void Lineage::load(const Archive& archive) {
    const std::size_t words = archive.count("lives", ValueType::U32);
    const std::size_t saved = words * sizeof(std::uint32_t) / sizeof(Life);
    if (saved * sizeof(Life) != words * sizeof(std::uint32_t) ||
        saved * valuesALife_ != archive.count("values", ValueType::F32)) {
        archive.refuse("has records of another size than the model's");
    }
    const auto [first, last] = peers().shareOf(saved);
    std::vector<Life> lives(last - first);
    std::vector<float> values(lives.size() * valuesALife_);
    archive.fillShare("lives", ValueType::U32, first * sizeof(Life), std::as_writable_bytes(std::span(lives)));
    archive.fillShare("values", ValueType::F32, first * valuesALife_ * sizeof(float),
                      std::as_writable_bytes(std::span(values)));
    lives_.clear();
    values_.clear();
    places_ = {};
    for (std::size_t i = 0; i < lives.size(); ++i) {
        const Life& life = lives[i];
        if (life.id == kNoId || life.table >= tables_.size() || life.cause > tables_[life.table]->tolls().size()) {
            archive.refuse("has an actor that the model cannot have had");
        }
        tell(life, std::span(values).subspan(i * valuesALife_, valuesALife_));
    }
    deliver();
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
    deliver();
    prune();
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
        for (Row row = 0; valuesALife_ > 0 && row < table.rows(); ++row) {
            if (table.alive(row)) tell({table.ids()[row], kAlive, 0}, table, row);
        }
    }
    deliver();
    const std::vector<std::size_t> places = placesById();
    const RowsById rows{
        places.size(), header.size(), [&](std::size_t i) { return lives_[places[i]].id; },
        [&](CsvRows& csv, std::size_t i) { writeLife(csv, places[i], shown[lives_[places[i]].table]); }};
    replaceCsvFile(file, header, [&](CsvFile& csv) { csv.addById(rows, simulation_->workers()); }, peers());
}

void Lineage::writeLife(CsvRows& csv, std::size_t place, std::span<const std::size_t> shown) const {
    const Life& life = lives_[place];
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
    for (const std::size_t n : shown) {
        if (n < valuesALife_) {
            csv.add(values_[(place * valuesALife_) + n]);
        } else {
            csv.addText("");
        }
    }
}

}  // namespace orrery
