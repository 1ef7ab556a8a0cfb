#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include <april/april.h>

namespace april {

class DNA;

/// Reads the genes of one component, as they were when it was made. It may outlive its DNA.
class DNAView {
public:
    DNAView() = default;

    [[nodiscard]] bool isValid() const { return count_ > 0; }
    [[nodiscard]] ID identificator() const { return id_; }
    [[nodiscard]] std::size_t count() const { return count_; }
    [[nodiscard]] std::span<const double> values() const { return {values_.get(), count_}; }

    /// 0 outside the view.
    [[nodiscard]] double value(std::int64_t index) const {
        return index >= 0 && std::cmp_less(index, count_) ? values_.get()[index] : 0;
    }

    /// Not owned.
    [[nodiscard]] const DNA* source() const { return source_; }

private:
    friend class DNA;

    std::shared_ptr<const double> values_;
    std::size_t count_ = 0;
    ID id_ = InvalidId;
    const DNA* source_ = nullptr;
};

}  // namespace april
