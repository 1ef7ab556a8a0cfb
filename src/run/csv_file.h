#pragma once

#include <filesystem>
#include <span>
#include <string>

#include <orrery/engine/types.h>

#include "run/files.h"

namespace orrery {

/// A table of numbers under a header. Only whole rows reach the disk.
class CsvFile {
public:
    CsvFile(const std::filesystem::path& path, std::span<const std::string> header);

    /// Numbers are written with the fewest digits that read back exactly.
    void add(const Number& value);
    void add(float value);
    void endRow();
    void flush();

private:
    GrowingFile file_;
    std::string pending_;
};

}  // namespace orrery
