#include "run/report/chart_choice.h"

#include <algorithm>
#include <map>

#include <orrery/space/field.h>

namespace orrery {
namespace {

struct Look {
    Colour colour = kNeutralColour;  ///< The same as in the picture.
    bool isColourReused = false;
};

class Chooser {
public:
    Chooser(const Simulation& simulation, const History& history) : simulation_(simulation), history_(history) {
        const std::vector<Table*> kinds = simulation.all<Table>();
        for (std::size_t i = 0; i < kinds.size(); ++i) looks_[kinds[i]] = {kindColour(i), i >= kKindColours.size()};
        const std::vector<Field*> fields = simulation.all<Field>();
        for (std::size_t i = 0; i < fields.size(); ++i) looks_[fields[i]] = {fieldColour(i)};
    }

    std::vector<Chart> choose() {
        const std::vector<ChartLine> counts = lines(Role::Count);
        const std::vector<ChartLine> births = lines(Role::Births);
        const std::vector<ChartLine> deaths = lines(Role::Deaths);
        if (anyAboveZero(births) || anyAboveZero(deaths)) charts_.push_back({"Populations", "The living", counts});
        addHolders();
        addNamedValues();
        addMeans();
        for (ChartLine& line : lines(Role::Measure)) {
            line.colour = kindColour(0);
            charts_.push_back({line.label, "", {line}});
        }
        if (anyAboveZero(births)) addTurnover(births, deaths);
        addCauses();
        for (const ChartLine& line : lines(Role::FieldTotal)) charts_.push_back({line.label, "In all cells", {line}});
        addBudget();
        return std::move(charts_);
    }

private:
    [[nodiscard]] std::vector<ChartLine> lines(Role role) const {
        std::vector<ChartLine> lines;
        for (std::size_t i = 0; i < history_.series().size(); ++i) {
            const Series& series = history_.series()[i];
            if (series.role != role) continue;
            const Look look = looks_.contains(series.part) ? looks_.at(series.part) : Look{};
            lines.push_back({i, series.part ? series.part->name() : series.quantity, look.colour, look.isColourReused});
        }
        return lines;
    }

    [[nodiscard]] bool aboveZero(const ChartLine& line) const {
        return std::ranges::any_of(history_.points(),
                                   [&](const auto& point) { return point.values[line.series].high > 0; });
    }

    [[nodiscard]] bool anyAboveZero(const std::vector<ChartLine>& lines) const {
        return std::ranges::any_of(lines, [&](const ChartLine& line) { return aboveZero(line); });
    }

    /// The free pool is often most of the budget and would flatten the rest, so it has a chart of its own.
    void addHolders() {
        std::vector<ChartLine> holders = lines(Role::EnergyHeld);
        std::erase_if(holders, [&](const ChartLine& line) { return !aboveZero(line); });
        if (!holders.empty()) charts_.push_back({"Where the energy is", "Bound energy, stacked", holders, true});
    }

    void addBudget() {
        const std::vector<ChartLine> bound = lines(Role::BoundEnergy);
        if (!anyAboveZero(bound)) return;
        const ChartLine free{lines(Role::FreeEnergy)[0].series, "free", kNeutralColour};
        charts_.push_back(
            {"Energy budget", "Audited at every recorded tick", {{bound[0].series, "bound", 0x5b6770}, free}, true});
    }

    /// Values of one name share a chart.
    void addNamedValues() {
        const auto first = std::ssize(charts_);
        for (const ChartLine& mean : lines(Role::NamedMean)) {
            const std::string& quantity = history_.series()[mean.series].quantity;
            const std::string title = quantity.substr(0, quantity.rfind('.'));
            auto chart = std::ranges::find(charts_.begin() + first, charts_.end(), title, &Chart::title);
            if (chart == charts_.end())
                chart = charts_.insert(chart, {title, "Mean and deviation among the living", {}});
            chart->lines.push_back({mean.series, mean.label + " mean", mean.colour, false});
            chart->lines.push_back({mean.series + 1, mean.label + " deviation", mean.colour, true});
        }
    }

    void addCauses() {
        std::map<const Part*, std::vector<ChartLine>> causes;
        for (const ChartLine& line : lines(Role::DeathsByCause))
            causes[history_.series()[line.series].part].push_back(line);
        for (const Table* table : simulation_.all<Table>()) {
            Chart chart{"Deaths of " + table->name(), "In a tick, by cause", {}};
            std::size_t cause = 0;
            for (ChartLine& line : causes[table]) {
                line.label = table->tolls()[cause].cause;
                line.colour = kindColour(cause++);
                if (aboveZero(line)) chart.lines.push_back(line);
            }
            if (!chart.lines.empty()) charts_.push_back(std::move(chart));
        }
    }

    /// Columns of one name share a chart.
    void addMeans() {
        const std::size_t first = charts_.size();
        for (const ChartLine& line : lines(Role::Mean)) {
            const std::string& column = history_.series()[line.series].quantity;
            const std::string title = column == "generation" ? "Generations" : column;
            auto chart = std::ranges::find(charts_.begin() + static_cast<std::ptrdiff_t>(first), charts_.end(), title,
                                           &Chart::title);
            if (chart == charts_.end()) chart = charts_.insert(chart, {title, "Mean of the living", {}});
            chart->lines.push_back(line);
        }
    }

    void addTurnover(const std::vector<ChartLine>& births, const std::vector<ChartLine>& deaths) {
        Chart& chart = charts_.emplace_back(Chart{"Births and deaths", "In a tick", {}});
        for (std::size_t i = 0; i < births.size(); ++i) {
            chart.lines.push_back({births[i].series, births[i].label + " births", births[i].colour, false});
            chart.lines.push_back({deaths[i].series, deaths[i].label + " deaths", deaths[i].colour, true});
        }
    }

    const Simulation& simulation_;
    const History& history_;
    std::map<const Part*, Look> looks_;
    std::vector<Chart> charts_;
};

}  // namespace

std::vector<Chart> chooseCharts(const Simulation& simulation, const History& history) {
    if (history.points().size() < 2) return {};
    return Chooser(simulation, history).choose();
}

}  // namespace orrery
