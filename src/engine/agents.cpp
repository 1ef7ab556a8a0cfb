#include <orrery/engine/agents.h>

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <orrery/engine/property.h>

#include "engine/model_ranks.h"
#include "engine/table_totals.h"

namespace orrery {
namespace {

Stamp stampFrom(std::uint64_t hash) { return Stamp{static_cast<std::uint32_t>(hash) | 1U}; }

/// Shuffles `order[next]` onwards into what lies before, while at least `Picks` are left below `end`. One draw is split
/// into `Picks` choices, which is as fair as a draw each while `end` to that power is far below 2^64.
template <Row Picks>
Row shuffleIn(Row* order, Row next, Row end, Random& random) {
    while (next + Picks <= end) {
        std::uint64_t bits = random.bits();
        for (Row pick = 0; pick < Picks; ++pick, ++next) {
            const std::size_t other = takeBelow(bits, next + 1);
            order[next] = order[other];
            order[other] = next;
        }
    }
    return next;
}

/// Fills `order` with 0 to `size` - 1 in a random order. No outcome's chance is off by more than 2^-24 of itself a
/// draw.
void fillShuffled(Row* order, Row size, Random& stream) {
    Random random = stream;
    Row next = shuffleIn<4>(order, 0, std::min(size, Row{1} << 10), random);
    next = shuffleIn<3>(order, next, std::min(size, Row{1} << 13), random);
    next = shuffleIn<2>(order, next, std::min(size, Row{1} << 20), random);
    shuffleIn<1>(order, next, size, random);
    stream = random;
}

}  // namespace

Agents::Agents(Model& model, std::string name)
    : model_(&model),
      table_(&model.simulation().add<Table>(std::move(name), RowOrder::ById)),
      stamp_(stampFrom(hashName(table_->name()))),
      stampToChange_(stamp_) {
    table_->makeRoom(2 * kBirthRoom);
    table_->setEchoing(!table_->peers().leads());
    table_->onGrowth([this] { updateProperties(); });
    model.kinds_.push_back(this);
    model.scratch(*this);
}

Agents::~Agents() {
    table_->onGrowth({});
    std::erase(model_->kinds_, this);
}

void Agents::updateProperties() {
    allowChanges(!model_->isSimultaneous());
    for (AnyProperty* property : properties_) property->update();
}

void Agents::allowChanges(bool allowed) {
    // Stamps are odd, so no handle has an even one.
    const Stamp stamp = allowed ? stamp_ : Stamp{2};
    stampToChange_ = stamp;
    for (AnyProperty* property : properties_) property->stampToChange_ = stamp;
}

AnyProperty::AnyProperty(Agents& kind, std::string name, ValueType type, ColumnOptions options)
    : kind_(&kind), number_(kind.table_->columns().size()) {
    kind.model_->requireSequential();
    kind.table_->addColumn(std::move(name), type, std::move(options));
    kind.properties_.push_back(this);
    kind.model_->scratch(*this);
    update();
}

AnyProperty::~AnyProperty() { std::erase(kind_->properties_, this); }

void AnyProperty::update() {
    values_ = column().bytes();
    stamp_ = kind_->stamp_;
    stampToChange_ = kind_->stampToChange_;
}

ColumnTotals AnyProperty::totals() const {
    kind_->model_->requireTogether("a property's sum(), mean(), min() or max()");
    // Rows that all ranks have are the leader's to count.
    const Table& table = kind_->table();
    return {&table, &column(), table.peers().leads() ? table.rows() : kind_->share_.ownRows};
}

Number AnyProperty::sumOf(std::uint32_t index) const { return totals().sum(index); }
double AnyProperty::meanOfAll() const { return totals().mean(kind_->count()); }
Number AnyProperty::extreme(bool greatest) const { return totals().extreme(greatest); }

void Agents::expectNewcomer() const { model_->spread()->expectNewcomer(*this); }

Row Agents::countOnEachRank(const std::function<Row(Row, Row)>& countRows) const {
    return model_->spread() == nullptr ? countRows(0, table_->rows()) : model_->spread()->count(*this, countRows);
}

Row Agents::countOnAllRanks() const {
    if (model_->isMeeting()) model_->requireTogether("count()");
    return table_->count() + share_.elsewhere;
}

void Agents::prepareLoop() const {
    if (model_->isSimultaneous()) {
        ModelRanks::lookAtAll(*this);
    } else {
        model_->requireWhole(fmt::format("for '{}', a loop over the agents", table_->name()),
                             "use a rule, deposit(), count(test), sum(), min() or max()");
    }
}

Agent Agents::find(Id id) const {
    idIndex_.ensure([this] { static_cast<void>(table_->find(kNoId)); });
    if (!model_->isWhole()) return model_->spread()->find(*this, id);
    const Row row = table_->find(id);
    return row == kNoRow ? Agent{} : at(row);
}

Agent Agents::pick(Random& random) const {
    if (count() == 0) return {};
    if (!model_->isWhole()) return model_->spread()->pick(*this, random);
    if (!model_->isSimultaneous()) narrowPicks();
    const auto listed = static_cast<Row>(survivors_.size());
    while (true) {
        const auto drawn = static_cast<Row>(random.below(listed + table_->rows() - surveyed_));
        const Row row = drawn < listed ? survivors_[drawn] : surveyed_ + (drawn - listed);
        if (table_->alive(row)) return at(row);
    }
}

void Agents::listSurvivors() const {
    std::erase_if(survivors_, [this](Row row) { return !table_->alive(row); });
    for (; surveyed_ < table_->rows(); ++surveyed_) {
        if (table_->alive(surveyed_)) survivors_.push_back(surveyed_);
    }
}

Agents::Sequence::Sequence(Agents& kind, bool shuffle) : kind(kind), size(kind.actors()) {
    if (!kind.model_->isWhole()) {
        kind.model_->requireWhole(fmt::format("for '{}', a sequential update", kind.table_->name()),
                                  "use simultaneously()");
    }
    Random& random = kind.model_->random();
    kind.table_->makeRoom(kBirthRoom);
    kind.othersDied_ = kind.count() < kind.table_->rows();
    const auto columns = kind.table_->columns().subspan(kind.othersDied_ ? 0 : 1);
    std::size_t bytes = 0;
    for (const auto& column : columns) bytes += size * column->rowBytes();
    if (shuffle && bytes > kind.bytesWorthFetching()) {
        for (const auto& column : columns) fetched.push_back({column->bytes(), column->rowBytes()});
    }
    kind.wary_ = kind.othersDied_ || !fetched.empty();
    std::swap(order, kind.order_);
    if (shuffle) fillShuffled(order.reserve(size), size, random);
    ++kind.sequences_;
}

Agents::Sequence::~Sequence() {
    if (--kind.sequences_ == 0) kind.parentCount_ = kind.parentRoom_ = 0;
    std::swap(order, kind.order_);
    // To an update around this one, those who acted here were others.
    kind.wary_ = kind.othersDied_ = true;
}

void Agents::removeSlowlyIf(bool condition, Agent agent) {
    if (condition) remove(agent);
}

void Agents::cloneSlowlyIf(bool condition, Agent parent) {
    if (!condition) return;
    if (sequences_ == 0) {
        clone(parent);
        return;
    }
    const Row row = rowOfParent(parent);
    if (parentCount_ == parentRoom_) {
        const auto room = static_cast<Row>(std::min<std::size_t>((2ULL * parentRoom_) + 1024, kNoRow));
        parents_.reserve(room);
        parentRoom_ = room;
    }
    parents_[parentCount_++] = row;
}

void Agents::deliver() {
    if (sequences_ > 1 || parentCount_ == 0) return;
    addChildren({parents_.data(), std::exchange(parentCount_, 0)});
}

void Agents::addChildren(std::span<const Row> parents) {
    wary_ = true;
    if (watched()) {
        // A parent may have died since the promise.
        for (const Row parent : parents) admit(table_->addCopy(newId(), parent));
    } else {
        table_->addCopies(model_->simulation().takeIds(parents.size()), parents);
    }
}

void Agents::turnOver(bool intoTick) {
    table_->commit(model_->simulation().workers());
    actor_ = kNoRow;
    veterans_ = intoTick ? table_->rows() : kNoRow;
    restamp();
    turnedOver();
}

void Agents::restamp() {
    survivors_.clear();
    surveyed_ = 0;
    stamp_ = stampFrom(combine(static_cast<std::uint64_t>(stamp_), model_->time()));
    updateProperties();
}

void Agents::refuseLoaded() const {
    throw ArchiveError(
        fmt::format("a saved one of '{}' is where the model's space has no room for it", table_->name()));
}

void Agents::refuseRemovedParent() const {
    throw std::logic_error(
        fmt::format("a removed one of '{}' cannot be cloned: clone it first, or test it with alive()", table_->name()));
}

void Agents::refuse(ConstAgent agent) const {
    const std::string& name = table_->name();
    if (!agent) throw std::logic_error(fmt::format("'{}' was asked about nobody: test a search's result first", name));
    if (owns(agent)) {
        throw std::logic_error(fmt::format(
            "in a simultaneous update, one of '{}' may be changed only by its own Turn: read others as ConstAgent",
            name));
    }
    for (const Agents* other : model_->kinds_) {
        if (other->owns(agent)) {
            throw std::logic_error(fmt::format("one of '{}' was used as one of '{}'", other->table_->name(), name));
        }
    }
    model_->requireWhole(
        fmt::format("keeping an Agent of '{}' past a simultaneous update or very many additions", name),
        "keep its id and find() it");
    throw std::logic_error(fmt::format("'{}' was given an Agent of another tick: keep its id, and find() it", name));
}

}  // namespace orrery
