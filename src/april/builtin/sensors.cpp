#include <algorithm>
#include <bit>
#include <cmath>

#include <april/builtin.h>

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
        distance_ = declaration.distance(sight_.distance, "distance");
        for (const Trait& angle : sight_.angles) {
            if (!angle.gene() && !distance_.gene) {
                rays_.push_back({.probe = declaration.probe(angle.min(), sight_.distance.min())});
                continue;
            }
            declaration.require(angle.isWithin(-360, 360), "beside a gene, an angle is from -360 to 360");
            rays_.push_back({.angle = declaration.trait(angle, "angles." + std::to_string(rays_.size()))});
        }
        declareSubject(declaration, sight_.of);
    }

    void run(Chunk& chunk) const override {
        for (std::size_t n = 0; n < rays_.size(); ++n) {
            const Ray& ray = rays_[n];
            if (ray.probe) {
                look(chunk, chunk.cells(*ray.probe), chunk.slot(inputs_, n));
            } else {
                look(chunk, ownCells(chunk, ray.angle), chunk.slot(inputs_, n));
            }
        }
    }

    void explain(const Chunk& chunk, orrery::Faculty& faculty) const override {
        faculty.name = sight_.of;
        for (std::size_t n = 0; n < rays_.size(); ++n) {
            const auto fixed = static_cast<float>(sight_.angles[n].min());
            faculty.rays.push_back(
                {rays_[n].probe ? fixed : chunk.value(rays_[n].angle, 0), chunk.value(distance_, 0)});
        }
    }

private:
    /// It has a probe unless its angle or length differs from actor to actor.
    struct Ray {
        std::optional<Probe> probe = std::nullopt;
        Locus angle = {};
    };

    virtual void declareSubject(Declaration& declaration, const std::string& name) = 0;
    virtual void look(const Chunk& chunk, const Chunk::Array<orrery::Cell>& cells, std::span<float> seen) const = 0;

    [[nodiscard]] Chunk::Array<orrery::Cell> ownCells(const Chunk& chunk, const Locus& angle) const {
        const std::size_t size = chunk.size();
        Chunk::Array<float> bearings;
        chunk.withValues(angle, [&](auto angleOf) {
            forEachLane(size, [angleOf, bearings = bearings.data()](std::size_t i) { bearings[i] = angleOf(i); });
        });
        orrery::motion::turn(size, bearings.data(), chunk.heading().data());
        Chunk::Array<float> east;
        Chunk::Array<float> north;
        orrery::motion::directions(size, bearings.data(), east.data(), north.data());
        // cellsAt() takes one length for all, so each direction is shortened instead. A power of two divides exactly.
        const auto farthest =
            static_cast<float>(std::bit_ceil(static_cast<unsigned>(std::ceil(sight_.distance.max()))));
        chunk.withValues(distance_, [&](auto distanceOf) {
            forEachLane(size,
                        [distanceOf, unit = 1 / farthest, east = east.data(), north = north.data()](std::size_t i) {
                            const float share = distanceOf(i) * unit;
                            east[i] *= share;
                            north[i] *= share;
                        });
        });
        Chunk::Array<orrery::Cell> cells;
        orrery::motion::cellsAt(size, chunk.bounds(), chunk.x().data(), chunk.y().data(), east.data(), north.data(),
                                {.ahead = farthest}, cells.data());
        return cells;
    }

    Sight sight_;
    Slots inputs_;
    Locus distance_;
    std::vector<Ray> rays_;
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
    explicit EnergySensor(Trait full) : full_(std::move(full)) {}

    void declare(Declaration& declaration) override {
        declaration.require(full_.min() >= 1, "`full` must be at least 1");
        locus_ = declaration.trait(full_, "full");
        input_ = declaration.slots(1);
    }

    void run(Chunk& chunk) const override {
        // Only AVX-512 turns 64-bit integers into floats, so one small number for all has a loop of its own.
        if (!locus_.gene && full_.max() <= std::numeric_limits<std::int32_t>::max()) {
            forEachLane(chunk.size(),
                        [full = static_cast<Energy>(std::round(full_.max())), energy = chunk.energy().data(),
                         input = chunk.slot(input_, 0).data()](std::size_t i) {
                            const auto held = static_cast<std::int32_t>(energy[i] < full ? energy[i] : full);
                            input[i] = static_cast<float>(held) / static_cast<float>(full);
                        });
            return;
        }
        const std::span<float> input = chunk.slot(input_, 0);
        for (std::size_t i = 0; i < chunk.size(); ++i) {
            input[i] = std::min(static_cast<float>(chunk.energy()[i]) / std::round(chunk.value(locus_, i)), 1.0F);
        }
    }

private:
    Trait full_;
    Locus locus_;
    Slots input_;
};

class NearestSensor final : public BatchComponent {
public:
    NearestSensor(std::string of, Trait radius) : of_(std::move(of)), radius_(std::move(radius)) {}

    void declare(Declaration& declaration) override {
        neighbours_ = declaration.readsNeighbours(of_, radius_.max());
        locus_ = declaration.distance(radius_, "radius");
        declaration.require(static_cast<float>(radius_.min()) > 0, "the radius must be above 0");
        inputs_ = declaration.slots(2);
    }

    void run(Chunk& chunk) const override {
        Chunk::Array<float> radii;
        for (std::size_t i = 0; i < chunk.size(); ++i) radii[i] = chunk.value(locus_, i);
        Chunk::Array<orrery::Neighbour<float>> found;
        chunk.findNearest(neighbours_, radii.data(), found);
        Chunk::Array<float> east;
        Chunk::Array<float> north;
        forEachLane(chunk.size(), [nearest = found.data(), radius = radii.data(), east = east.data(),
                                   north = north.data(), distances = chunk.slot(inputs_, 1).data()](std::size_t i) {
            const float share = nearest[i].distance() / radius[i];
            distances[i] = std::max(std::min(share, 1.0F), nearest[i].id == orrery::kNoId ? 1.0F : 0.0F);
            east[i] = nearest[i].dx;
            north[i] = nearest[i].dy;
        });
        orrery::motion::bearings(chunk.size(), chunk.heading().data(), east.data(), north.data(),
                                 chunk.slot(inputs_, 0).data());
    }

    void explain(const Chunk& chunk, orrery::Faculty& faculty) const override {
        faculty.name = of_;
        faculty.labels = {"bearing", "distance"};
        faculty.radius = chunk.value(locus_, 0);
    }

private:
    std::string of_;
    Trait radius_;
    Locus locus_;
    Neighbours neighbours_;
    Slots inputs_;
};

}  // namespace

ComponentSpec field(const Sight& sight) { return batchComponent<FieldSensor>("field", sight); }
ComponentSpec presence(const Sight& sight) { return batchComponent<PresenceSensor>("presence", sight); }
ComponentSpec energy(const Trait& full) { return batchComponent<EnergySensor>("energy", full); }
ComponentSpec nearest(const std::string& of, const Trait& radius) {
    return batchComponent<NearestSensor>("nearest", of, radius);
}

}  // namespace april::builtin
