#include <algorithm>

#include <april/builtin.h>
#include <orrery/engine/math.h>

namespace april::builtin {
namespace {

using orrery::forEachLane;

/// A sensor with an input for each cell that it looks at.
class Eyes : public BatchComponent {
public:
    explicit Eyes(Sight sight) : sight_(std::move(sight)) {}

    void declare(Declaration& declaration) override {
        if (sight_.angles.empty()) sight_.angles = {0};
        inputs_ = declaration.slots(sight_.angles.size());
        for (const double angle : sight_.angles) probes_.push_back(declaration.probe(angle, sight_.distance));
        declareSubject(declaration, sight_.of);
    }

    void run(Chunk& chunk) const override {
        for (std::size_t n = 0; n < probes_.size(); ++n) look(chunk, chunk.cells(probes_[n]), chunk.slot(inputs_, n));
    }

private:
    virtual void declareSubject(Declaration& declaration, const std::string& name) = 0;
    virtual void look(const Chunk& chunk, const Chunk::Array<orrery::Cell>& cells, std::span<float> seen) const = 0;

    Sight sight_;
    Slots inputs_;
    std::vector<Probe> probes_;
};

class FieldSensor final : public Eyes {
public:
    using Eyes::Eyes;

private:
    void declareSubject(Declaration& declaration, const std::string& name) override {
        field_ = &declaration.readsField(name);
    }

    void look(const Chunk& chunk, const Chunk::Array<orrery::Cell>& cells, std::span<float> seen) const override {
        field_->fullness({cells.data(), chunk.size()}, seen);
    }

    const orrery::EnergyField* field_ = nullptr;
};

class PresenceSensor final : public Eyes {
public:
    using Eyes::Eyes;

private:
    void declareSubject(Declaration& declaration, const std::string& name) override {
        presence_ = declaration.readsPresence(name);
    }

    void look(const Chunk& chunk, const Chunk::Array<orrery::Cell>& cells, std::span<float> seen) const override {
        chunk.sense(presence_, cells, seen);
    }

    Presence presence_;
};

class EnergySensor final : public BatchComponent {
public:
    explicit EnergySensor(Energy full) : full_(full) {}

    void declare(Declaration& declaration) override {
        declaration.require(full_ > 0, "`full` must be at least 1");
        input_ = declaration.slots(1);
    }

    void run(Chunk& chunk) const override {
        const auto share = [&]<class Whole>(Whole) {
            forEachLane(chunk.size(), [full = full_, energy = chunk.energy().data(),
                                       input = chunk.slot(input_, 0).data()](std::size_t i) {
                const auto held = static_cast<Whole>(energy[i] < full ? energy[i] : full);
                input[i] = static_cast<float>(held) / static_cast<float>(full);
            });
        };
        // Only AVX-512 turns 64-bit integers into floats.
        if (std::in_range<std::int32_t>(full_)) {
            share(std::int32_t{});
        } else {
            share(Energy{});
        }
    }

private:
    Energy full_;
    Slots input_;
};

class NearestSensor final : public BatchComponent {
public:
    NearestSensor(std::string of, double radius) : of_(std::move(of)), radius_(radius) {}

    void declare(Declaration& declaration) override {
        neighbours_ = declaration.readsNeighbours(of_, radius_);
        declaration.require(neighbours_.radius > 0, "the radius must be above 0");
        inputs_ = declaration.slots(2);
    }

    void run(Chunk& chunk) const override {
        const std::span<float> bearings = chunk.slot(inputs_, 0);
        const std::span<float> distances = chunk.slot(inputs_, 1);
        for (std::size_t i = 0; i < chunk.size(); ++i) {
            const auto found = chunk.nearest(neighbours_, i);
            distances[i] = found ? std::min(found->distance() / neighbours_.radius, 1.0F) : 1;
            if (!found || distances[i] == 0) continue;
            const double turn = orrery::math::bearing(found->dx, found->dy) - chunk.heading()[i];
            bearings[i] = static_cast<float>((turn - (turn > 180 ? 360 : 0) + (turn < -180 ? 360 : 0)) / 180);
        }
    }

private:
    std::string of_;
    double radius_;
    Neighbours neighbours_;
    Slots inputs_;
};

}  // namespace

ComponentSpec field(const Sight& sight) { return batchComponent<FieldSensor>("field", sight); }
ComponentSpec presence(const Sight& sight) { return batchComponent<PresenceSensor>("presence", sight); }
ComponentSpec energy(Energy full) { return batchComponent<EnergySensor>("energy", full); }
ComponentSpec nearest(const std::string& of, double radius) {
    return batchComponent<NearestSensor>("nearest", of, radius);
}

}  // namespace april::builtin
