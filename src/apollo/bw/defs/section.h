#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace apollo::bw {

/// An element of a definition file, or an attribute, which BigWorld reads as if it were one.
struct Section {
    std::string name;
    std::string ownText;  ///< Trimmed.
    bool hasSplitText = false;
    std::vector<Section> children;
    std::vector<Section> attributes;
    std::shared_ptr<const std::string> file;
    std::size_t line = 0;

    /// The root of a file that is XML as BigWorld takes it: comments may nest and hold any bytes, and anything may
    /// follow the root. All these calls throw DefinitionError.
    [[nodiscard]] static Section read(const std::filesystem::path& file);

    /// The first child or attribute of that name; null if there is none.
    [[nodiscard]] const Section* find(std::string_view wanted) const;
    [[nodiscard]] const Section& require(std::string_view wanted) const;
    /// The children of every child of that name: a section may be repeated.
    [[nodiscard]] std::vector<const Section*> within(std::string_view wanted) const;

    [[nodiscard]] const std::string& text() const;
    /// In capitals: for keywords.
    [[nodiscard]] std::string word() const;
    [[nodiscard]] bool flag() const;
    /// An empty tag, such as <Persistent/>, says true.
    [[nodiscard]] bool flag(std::string_view child, bool otherwise) const;
    /// Finite, and not negative.
    [[nodiscard]] float distance() const;
    [[nodiscard]] std::uint32_t count(std::uint32_t most) const;

    [[noreturn]] void refuse(std::string_view problem) const;
};

}  // namespace apollo::bw
