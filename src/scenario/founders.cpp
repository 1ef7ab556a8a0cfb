#include "scenario/founders.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include <orrery/engine/spelling.h>

#include "run/csv_reader.h"
#include "run/table_cells.h"

namespace orrery {
namespace {

class FounderLoader {
public:
    FounderLoader(const FounderFile& file, Table& table, april::World& world)
        : reader_(file.text, file.name), table_(table), world_(world), cells_(cellsOf(table)) {
        matchColumns(reader_.header());
        checkGenes(file.genesOnly);
        // These come from the new world and its scenario.
        constexpr std::array kNotLoaded{"id", "birth", "cost", "parts_energy"};
        std::erase_if(sources_, [&](const Source& source) {
            return file.genesOnly ? !isGene(*source.cell) : std::ranges::count(kNotLoaded, source.cell->name) != 0;
        });
    }

    void load(std::uint64_t fileRows) {
        const std::vector<Row> own = table_.rowsById();
        const std::uint64_t founders = table_.countAll();
        const Id firstId = world_.simulation().nextId() - founders;
        std::vector<std::size_t> firstTakers(fileRows);
        std::iota(firstTakers.begin(), firstTakers.end(), 0);
        if (founders != fileRows) {
            world_.simulation().draws(Purpose("genomes of " + table_.name())).of(kNoId).shuffle(firstTakers);
        }
        for (const std::size_t first : firstTakers) {
            reader_.next();
            for (std::size_t taker = first; taker < founders; taker += fileRows) {
                const Row row = table_.peers().several() ? rowAmong(own, firstId + taker) : own[taker];
                if (row == kNoRow) continue;
                for (const Source& source : sources_) loadCell(source, row);
            }
        }
    }

private:
    enum class Meaning : std::uint8_t { Gene, X, Y, Heading, Other };

    struct Source {
        std::size_t column;  ///< Of the file.
        const TableCell* cell;
        Meaning meaning;
    };

    /// kNoRow for a founder of another rank.
    [[nodiscard]] Row rowAmong(const std::vector<Row>& own, Id id) const {
        const auto found = std::ranges::equal_range(own, id, {}, [&](Row row) { return table_.ids()[row]; });
        return found.empty() ? kNoRow : found.front();
    }

    static bool isGene(const TableCell& cell) { return cell.column->name() == "genes"; }

    static Meaning meaningOf(const TableCell& cell) {
        if (isGene(cell)) return Meaning::Gene;
        if (cell.name == "x") return Meaning::X;
        if (cell.name == "y") return Meaning::Y;
        return cell.name == "heading" ? Meaning::Heading : Meaning::Other;
    }

    void matchColumns(const std::vector<std::string>& header) {
        std::map<std::string, const TableCell*> byName;
        for (const TableCell& cell : cells_) byName.emplace(cell.name, &cell);
        for (const TableCell& cell : cells_) byName.emplace(lowerCase(cell.name), &cell);
        constexpr std::size_t kMaxRemarkColumns = 20;  // Each costs a pass over the file.
        std::size_t remarks = 0;
        std::vector<bool> taken(cells_.size());
        for (std::size_t column = 0; column < header.size(); ++column) {
            if (header[column].empty()) continue;
            auto found = byName.find(header[column]);
            if (found == byName.end()) found = byName.find(lowerCase(header[column]));
            if (found == byName.end() && ++remarks <= kMaxRemarkColumns && holdsRemarks(column)) continue;
            if (found == byName.end()) refuseColumn(column, header[column]);
            if (taken[found->second - cells_.data()]) reader_.refuse(column, "is there twice");
            taken[found->second - cells_.data()] = true;
            sources_.push_back({column, found->second, meaningOf(*found->second)});
        }
        if (sources_.empty()) reader_.refuse(fmt::format("has no column that '{}' has", table_.name()));
    }

    /// A column with no number in it cannot be a misspelt one of ours.
    [[nodiscard]] bool holdsRemarks(std::size_t column) const {
        for (CsvReader scout = reader_; scout.next();) {
            if (parseDecimal(scout.cells()[column])) return false;
        }
        return true;
    }

    [[noreturn]] void refuseColumn(std::size_t column, const std::string& name) const {
        if (name.starts_with("genes."))
            reader_.refuse(column, "the kind has fewer genes; are its brain and sensors the same?");
        std::vector<std::string> names;
        for (const TableCell& cell : cells_) {
            if (cell.named != nullptr || cell.index == 0) names.push_back(cell.name);
        }
        reader_.refuse(column, fmt::format("'{}' has no such column or gene; {}", table_.name(), suggest(name, names)));
    }

    /// Genes with names may be left out one by one. The others mean something only all together.
    void checkGenes(bool needed) const {
        const auto isWeight = [](const TableCell& cell) { return isGene(cell) && cell.named == nullptr; };
        const auto cellOf = [](const Source& source) -> const TableCell& { return *source.cell; };
        const auto given = std::ranges::count_if(sources_, isWeight, cellOf);
        if (const auto all = std::ranges::count_if(cells_, isWeight); given != 0 && given != all) {
            reader_.refuse(
                fmt::format("has {} of the kind's {} numbered genes; are its brain and sensors the same?", given, all));
        }
        if (needed && std::ranges::none_of(sources_, isGene, cellOf)) reader_.refuse("has no column of genes");
    }

    void loadCell(const Source& source, Row row) {
        const AnyColumn& column = *source.cell->column;
        if (column.options().account) {
            fund(Column<Energy>(column)[row], source);
            return;
        }
        withValueType(column.type(), [&]<class T>(T) {
            T& value = Column<T>(column).values(row)[source.cell->index];
            if constexpr (std::same_as<T, float>) {
                value = checked(source, reader_.number<float>(source.column));
            } else if constexpr (sizeof(T) == sizeof(std::int64_t)) {
                value = reader_.number<T>(source.column);
            } else {
                const auto whole = reader_.number<std::int64_t>(source.column);
                value = static_cast<T>(whole);
                if (static_cast<T>(whole) != whole) reader_.refuse(source.column, fmt::format("cannot hold {}", whole));
            }
        });
    }

    void fund(Energy& account, const Source& source) {
        const auto amount = reader_.number<Energy>(source.column);
        Ledger& ledger = world_.simulation().ledger();
        ledger.release(account, account);
        if (!ledger.draw(account, amount))
            reader_.refuse(source.column, "the world cannot pay for the founders up to here");
    }

    [[nodiscard]] float checked(const Source& source, float value) const {
        const TableCell& cell = *source.cell;
        const auto require = [&](bool holds, const auto& rule) {
            if (!holds) reader_.refuse(source.column, fmt::format("must be {}, not {}", rule(), value));
        };
        if (cell.named != nullptr) {
            require(value >= cell.named->min && value <= cell.named->max,
                    [&] { return fmt::format("from {} to {}", cell.named->min, cell.named->max); });
        } else if (source.meaning == Meaning::X || source.meaning == Meaning::Y) {
            const std::uint32_t side = source.meaning == Meaning::X ? world_.bounds().width : world_.bounds().height;
            require(value >= 0 && value < static_cast<float>(side),
                    [&] { return fmt::format("at least 0 and below {}", side); });
        } else if (source.meaning != Meaning::Other) {
            require(std::isfinite(value), [] { return "finite"; });
        }
        // Turning may leave a heading a hair past 180, and that must load as it is.
        return source.meaning == Meaning::Heading && std::abs(value) > 180.125F ? std::remainder(value, 360.0F) : value;
    }

    CsvReader reader_;
    Table& table_;
    april::World& world_;
    std::vector<TableCell> cells_;
    std::vector<Source> sources_;
};

}  // namespace

std::uint64_t countFounderRows(const FounderFile& file) {
    CsvReader reader(file.text, file.name);
    reader.header();
    std::uint64_t rows = 0;
    while (reader.next()) ++rows;
    return rows;
}

void loadFounders(const FounderFile& file, Table& table, april::World& world) {
    world.simulation().onOwnShare([&] { FounderLoader(file, table, world).load(file.rows); });
}

}  // namespace orrery
