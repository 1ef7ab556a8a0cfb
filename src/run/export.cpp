#include <orrery/run/export.h>

#include <algorithm>

#include "run/files.h"
#include "run/table_cells.h"

namespace orrery {

std::vector<std::filesystem::path> exportActors(const Simulation& simulation, const std::filesystem::path& out) {
    if (out.empty()) throw InputError("--out: the folder needs a name");
    const std::filesystem::path folder = makeOutFolder(out, "", simulation.peers());
    std::vector<std::filesystem::path> files;
    for (const Table* table : simulation.all<Table>()) {
        const std::vector<TableCell> cells = cellsOf(*table);
        std::vector<std::string> header(cells.size());
        std::ranges::transform(cells, header.begin(), &TableCell::name);
        replaceCsvFile(
            files.emplace_back(folder / (safeFileName(table->name()) + ".csv")), header,
            [&](CsvFile& file) { addActors(file, *table, cells, simulation.workers()); }, simulation.peers());
    }
    return files;
}

}  // namespace orrery
