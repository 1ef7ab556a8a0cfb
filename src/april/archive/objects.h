#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <typeindex>
#include <utility>
#include <vector>

#include <april/logic/classes.h>
#include <orrery/engine/archive.h>

// What saving and loading any one of users' objects takes. Failures throw orrery::ArchiveError.

namespace april {

/// A digest goes by what objects save, but not by their classes' names, and it cannot fail.
enum class SaveFor : std::uint8_t { Snapshot, Digest };

[[nodiscard]] std::string classNameOf(const Component& object);
[[nodiscard]] bool isRegistered(const std::string& className);

/// Throws, with the remedy. `what` is such as "the director".
[[noreturn]] void refuseClass(std::string_view what, const std::string& className);

[[nodiscard]] Ref<Component> makeRegistered(const std::string& className, const Whose& whose);

template <class T>
[[nodiscard]] Ref<T> makeRegistered(const std::string& className, const Whose& whose, std::string_view what) {
    Ref<T> made(dynamic_cast<T*>(makeRegistered(className, whose).get()));
    if (!made) refuseClass(what, className);
    return made;
}

/// Adds a group only if the object saves anything, and returns whether it did.
bool saveObject(const Component& object, Archive& parent, const std::string& name, SaveFor purpose);
void loadObject(Component& object, const Archive& parent, const std::string& name);

/// Numbers the classes of many objects.
class ClassList {
public:
    [[nodiscard]] std::uint32_t numberOf(const Component& object);
    [[nodiscard]] const std::string& name(std::uint32_t number) const;

    void save(Archive& archive) const;
    void load(const Archive& archive);

private:
    std::map<std::type_index, std::uint32_t> numbers_;
    std::vector<std::string> names_;
};

/// Takes values off the front of a saved list.
template <class T>
class SavedList {
public:
    SavedList(const Archive& archive, std::string_view name) : values_(archive.get<std::vector<T>>(name)) {}

    [[nodiscard]] bool empty() const { return next_ == values_.size(); }
    T take() { return take(1)[0]; }
    std::span<const T> take(std::uint64_t count) {
        if (count > values_.size() - next_) throw orrery::ArchiveError("a saved list ends too soon");
        return std::span(values_).subspan(std::exchange(next_, next_ + count), count);
    }

private:
    std::vector<T> values_;
    std::size_t next_ = 0;
};

/// Any number of DNAs, in two lists.
class DnaWriter {
public:
    void add(const DNA& dna);
    void save(Archive& archive) const;

private:
    std::vector<std::uint64_t> integers_;
    std::vector<double> reals_;
};

class DnaReader {
public:
    explicit DnaReader(const Archive& archive) : integers_(archive, "dna_integers"), reals_(archive, "dna_reals") {}

    [[nodiscard]] bool empty() const { return integers_.empty(); }
    [[nodiscard]] DNA take();

private:
    SavedList<std::uint64_t> integers_;
    SavedList<double> reals_;
};

}  // namespace april
