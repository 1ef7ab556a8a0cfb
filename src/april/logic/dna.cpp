#include <april/logic/dna.h>

#include <algorithm>
#include <cmath>

#include <april/logic/actorfactory.h>

#include "april/life/heredity.h"
#include "april/logic/dna_data.h"

namespace april {
namespace {

/// As the lists stand in the integer part.
constexpr std::array kListOrder{Role::Brain, Role::Actuator, Role::Sensor, Role::Reflex};

}  // namespace

DNA::DNA(World* world, ID kind) {
    const Ref<ActorFactory> factory(world == nullptr ? nullptr : world->actorFactory(kind));
    if (!factory) return;
    initDNA({.kind_ = kind});
    factory->copyDefaultDNA(*this);
    if (isValid()) Breeding::setKind(*this, kind);
}

const DNA::Data& DNA::data() const {
    static const Data kEmpty{};
    return data_ ? *data_ : kEmpty;
}

DNA::Data& DNA::edit() {
    if (data_.use_count() != 1) data_ = std::make_shared<Data>(data());
    return *data_;
}

void DNA::initDNA(const InitData& init) {
    data_.reset();
    edit().numbers = init;
}

ID DNA::kind() const { return data().numbers.kind_; }
Energy DNA::cost() const { return data().numbers.cost_; }
std::uint64_t DNA::age() const { return data().numbers.age_; }
Energy DNA::energy() const { return data().numbers.energy_; }
const Heredity& DNA::heredity() const { return data().heredity; }
const std::vector<ID>& DNA::components(Role role) const { return data().components[static_cast<std::size_t>(role)]; }
const std::vector<DNA::Partition>& DNA::partitions() const { return data().partitions; }
std::span<const double> DNA::genes() const { return data().genes; }
bool DNA::operator==(const DNA& other) const { return data() == other.data(); }
double DNA::dnaNoise() { return RAND_ARROUND_0 * 1e-6; }

bool DNA::setHeredity(const Heredity& heredity) {
    if (!(heredity.rate >= 0 && heredity.rate <= 1 && heredity.sigma >= 0 && std::isfinite(heredity.sigma)))
        return false;
    edit().heredity = heredity;
    return true;
}

bool DNA::add(Role role, ID id) {
    if (id != InvalidId) edit().components[static_cast<std::size_t>(role)].push_back(id);
    return id != InvalidId;
}

std::vector<std::uint64_t> DNA::valuesI() const {
    std::vector<std::uint64_t> values{
        kind(), brains().size(), actuators().size(), sensors().size(), reflexes().size(), cost(), age(), energy()};
    for (const Role role : kListOrder) std::ranges::copy(components(role), std::back_inserter(values));
    return values;
}

bool DNA::setValuesI(const std::vector<std::uint64_t>& values) {
    if (values.size() < OffMax) return false;
    Data changed = data();
    changed.numbers = {
        .kind_ = values[OffKind], .cost_ = values[OffCost], .age_ = values[OffAge], .energy_ = values[OffEnergy]};
    std::span<const ID> rest = std::span(values).subspan(OffMax);
    for (std::size_t list = 0; list < kListOrder.size(); ++list) {
        const std::uint64_t count = values[OffBrains + list];
        if (count > rest.size()) return false;
        changed.components[static_cast<std::size_t>(kListOrder[list])].assign(rest.data(), rest.data() + count);
        rest = rest.subspan(count);
    }
    if (rest.empty()) edit() = std::move(changed);
    return rest.empty();
}

int DNA::findID(ID id) const {
    const auto found = std::ranges::lower_bound(partitions(), id, {}, &Partition::id);
    return found == partitions().end() || found->id != id ? -1 : static_cast<int>(found - partitions().begin());
}

bool DNA::setGenes(ID id, std::span<const double> genes) {
    if (id == InvalidId) return false;
    if (genes.empty() && findID(id) < 0) return true;
    std::vector<Partition> partitions;
    std::vector<double> all;
    const auto append = [&](ID owner, std::span<const double> values) {
        if (!values.empty()) partitions.push_back({.id = owner, .start = all.size(), .count = values.size()});
        all.insert(all.end(), values.begin(), values.end());
    };
    for (const Partition& old : this->partitions()) {
        if (old.id >= id) append(id, std::exchange(genes, {}));
        if (old.id != id) append(old.id, this->genes().subspan(old.start, old.count));
    }
    append(id, genes);
    edit().partitions = std::move(partitions);
    edit().genes = std::move(all);
    return true;
}

DNAView DNA::getView(ID id) const {
    const int index = findID(id);
    DNAView view;
    if (index < 0) return view;
    const Partition& partition = partitions()[index];
    view.values_ = {data_, &data_->genes[partition.start]};
    view.count_ = partition.count;
    view.id_ = id;
    view.source_ = this;
    return view;
}

DNAView DNA::getView(ID id, Factory* factory) {
    if (factory != nullptr && findID(id) < 0) setGenes(id, factory->averageDNA(id));
    return std::as_const(*this).getView(id);
}

DNAView DNA::getView(ID id, std::int64_t size, Factory* factory) {
    DNAView old = getView(id, factory);
    if (std::cmp_less_equal(size, old.count())) return old;
    std::vector<double> genes(old.values().begin(), old.values().end());
    const std::vector<double> average = factory == nullptr ? std::vector<double>{} : factory->averageDNA(id);
    while (std::ssize(genes) < size)
        genes.push_back(genes.size() < average.size() ? average[genes.size()] : RAND_ARROUND_0);
    setGenes(id, genes);
    return getView(id);
}

bool DNA::fromMerge(const DNA& first, const DNA& second) {
    const bool fertile = first.isValid() && first.kind() == second.kind();
    *this = fertile ? Breeding::merge(first, second, callingStream()) : DNA();
    Breeding::mutate(*this, callingStream());
    return fertile;
}

}  // namespace april
