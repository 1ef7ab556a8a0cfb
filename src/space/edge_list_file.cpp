#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <fstream>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <unordered_map>

#include <orrery/space/edge_list.h>

#include "space/edge_list_rows.h"

namespace orrery {
namespace {

using EdgeFields = EdgeListRows::Fields;

/// A spreadsheet takes a cell that starts with one of these for a formula, unless an apostrophe comes first.
constexpr std::string_view kFormulaStarts = "=+-@'";

template <class T>
std::optional<T> wholeTextAs(std::string_view text) {
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::optional<double> weightIn(std::string text) {
    std::ranges::replace(text, ',', '.');
    const auto weight = wholeTextAs<double>(std::string_view(text).substr(text.starts_with('+') ? 1 : 0));
    return weight && std::isfinite(*weight) ? weight : std::nullopt;
}

bool startsWithNumber(const EdgeFields& row) { return wholeTextAs<std::int64_t>(row.texts[0]).has_value(); }

/// Which field holds what.
struct EdgeColumns {
    static constexpr std::size_t kAbsent = std::numeric_limits<std::size_t>::max();

    std::size_t source = 0;
    std::size_t target = 1;
    std::size_t weight = 2;
    std::size_t most = 3;  ///< Fields that a row may have.
};

std::optional<EdgeColumns> columnsOfHeader(const EdgeFields& row) {
    std::vector<std::string> words;
    for (const std::string& text : row.texts) {
        std::string& word = words.emplace_back();
        for (const unsigned char letter : text) {
            if (std::isalnum(letter) != 0) word.push_back(static_cast<char>(std::tolower(letter)));
        }
    }
    const auto find = [&](std::initializer_list<std::string_view> names) {
        const auto found = std::ranges::find_first_of(words, names);
        return found == words.end() ? EdgeColumns::kAbsent : static_cast<std::size_t>(found - words.begin());
    };
    EdgeColumns columns{.source = find({"source", "from", "src", "node1", "sourceid", "fromnodeid", "origin"}),
                        .target = find({"target", "to", "dst", "node2", "targetid", "tonodeid", "destination"}),
                        .weight = find({"weight", "weights", "value", "strength"}),
                        .most = words.size()};
    if (std::max(columns.source, columns.target) == EdgeColumns::kAbsent) return std::nullopt;
    return columns;
}

class EdgeListReader {
public:
    EdgeListReader(const std::filesystem::path& file, Links links) : rows_(file), graph_{.links = links} {}

    EdgeList read() && {
        const auto& opening = rows_.opening();
        for (std::size_t i = skipHeading(); i < opening.size(); ++i) take(opening[i]);
        for (EdgeFields row; rows_.next(row);) take(row);
        numberByName();
        return std::move(graph_);
    }

private:
    /// Returns how many rows are a title or a header.
    std::size_t skipHeading() {
        constexpr std::size_t kLongestHeading = 10;
        const auto& rows = rows_.opening();
        for (std::size_t i = 0; i < std::min(rows.size(), kLongestHeading); ++i) {
            if (const auto columns = columnsOfHeader(rows[i])) {
                columns_ = *columns;
                return i + 1;
            }
        }
        // Words above nothing but numbers are a heading too, and so is a word above the weights.
        const auto data = std::ranges::find_if(rows, startsWithNumber);
        const auto above = static_cast<std::size_t>(data - rows.begin());
        if (data != rows.end() && above <= 2 && std::all_of(data, rows.end(), startsWithNumber)) return above;
        const auto hasWeight = [](const EdgeFields& row) { return row.texts.size() == 3 && weightIn(row.texts[2]); };
        return rows.size() > 1 && rows[0].texts.size() == 3 && !hasWeight(rows[0]) && hasWeight(rows[1]) ? 1 : 0;
    }

    void take(const EdgeFields& row) {
        const auto field = [&](std::size_t index) {
            return index < row.texts.size() ? row.texts[index] : std::string();
        };
        std::string weight = field(columns_.weight);
        std::size_t fields = row.texts.size();
        // NetworkX ends a line with {} or {'weight': 2}.
        if (weight == "{}") weight.clear();
        if (weight == "{'weight':" && fields == 4 && row.texts[3].ends_with('}')) {
            weight = row.texts[--fields];
            weight.pop_back();
        }
        if (fields > columns_.most) {
            rows_.refuse(row.line, fmt::format("{} fields, where at most {} are expected; a header that names source, "
                                               "target and weight says which is which",
                                               fields, columns_.most));
        }
        const Node from = nodeNamed(field(columns_.source), row.line);
        if (field(columns_.target).empty() && weight.empty()) return;
        const auto value = weight.empty() ? 1.0 : weightIn(weight);
        if (rows_.separator() == ',' && weight.find(',') != std::string::npos) {
            rows_.refuse(
                row.line,
                fmt::format("the comma in the weight '{}' may be decimal or mark thousands: use a point", weight));
        }
        if (!value) rows_.refuse(row.line, fmt::format("the weight '{}' is not a finite number", weight));
        if (graph_.edges.size() == EdgeList::kMaxEdges) rows_.refuse(row.line, "there are too many edges");
        graph_.edges.push_back({from, nodeNamed(field(columns_.target), row.line), *value});
    }

    Node nodeNamed(std::string name, std::size_t line) {
        if (name.empty()) rows_.refuse(line, "a node's name is missing");
        if (name.find_first_of(" \t,;") != std::string::npos &&
            name.find_first_not_of(" \t,;.0123456789") == std::string::npos) {
            rows_.refuse(line, fmt::format("'{}' is several numbers: part all fields with the same separator", name));
        }
        if (name.size() > 1 && name[0] == '\'' && kFormulaStarts.find(name[1]) != std::string_view::npos)
            name.erase(0, 1);
        const auto [entry, fresh] = nodes_.try_emplace(std::move(name), graph_.nodes);
        if (fresh && graph_.nodes++ == EdgeList::kMaxNodes) rows_.refuse(line, "there are too many nodes");
        return entry->second;
    }

    void numberByName() {
        struct Named {
            std::int64_t value;
            std::string name;
            Node node;
        };
        std::vector<Named> sorted;
        sorted.reserve(nodes_.size());
        const bool numeric = std::ranges::all_of(
            nodes_, [](const auto& entry) { return wholeTextAs<std::int64_t>(entry.first).has_value(); });
        for (const auto& [name, node] : nodes_)
            sorted.push_back({numeric ? *wholeTextAs<std::int64_t>(name) : 0, name, node});
        std::ranges::sort(sorted, {}, [](const Named& named) { return std::tie(named.value, named.name); });
        std::vector<Node> numbers(sorted.size());
        for (Node number = 0; number < sorted.size(); ++number) {
            numbers[sorted[number].node] = number;
            graph_.names.push_back(std::move(sorted[number].name));
        }
        for (Edge& edge : graph_.edges) edge = {numbers[edge.from], numbers[edge.to], edge.weight};
    }

    EdgeListRows rows_;
    EdgeColumns columns_;
    EdgeList graph_;
    std::unordered_map<std::string, Node> nodes_;
};

std::string nameAsField(std::string name) {
    if (name.empty() || name.find_first_of("\r\n") != std::string::npos) {
        throw std::invalid_argument(
            fmt::format("the name '{}' cannot be written: it is empty or has a line break", name));
    }
    if (wholeTextAs<std::int64_t>(name)) return name;
    std::string field = kFormulaStarts.find(name[0]) == std::string_view::npos ? "\"" : "\"'";
    for (const char letter : name) field.append(letter == '"' ? 2 : 1, letter);
    return field + '"';
}

}  // namespace

EdgeList readEdgeList(const std::filesystem::path& file, Links links) { return EdgeListReader(file, links).read(); }

void writeEdgeList(const EdgeList& graph, const std::filesystem::path& file) {
    std::vector<std::string> names;
    names.reserve(graph.nodes);
    for (Node node = 0; node < graph.nodes; ++node) names.push_back(nameAsField(graph.name(node)));
    std::vector<bool> linked(graph.nodes);
    for (const Edge& edge : graph.edges) linked.at(edge.from) = linked.at(edge.to) = true;

    const std::filesystem::path draft = file.string() + ".part";
    std::ofstream output(draft, std::ios::binary);
    output << "source,target,weight\n";
    for (const Edge& edge : graph.edges)
        output << fmt::format("{},{},{}\n", names[edge.from], names[edge.to], edge.weight);
    for (Node node = 0; node < graph.nodes; ++node) {
        if (!linked[node]) output << names[node] << ",,\n";
    }
    output.close();
    std::error_code error;
    if (output) std::filesystem::rename(draft, file, error);
    if (output && !error) return;
    std::filesystem::remove(draft, error);
    throw std::runtime_error(
        fmt::format("{}: cannot be written; is its folder there, and has the disk room?", file.string()));
}

}  // namespace orrery
