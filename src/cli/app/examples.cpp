#include "cli/app/examples.h"

#include <fmt/core.h>

#include <map>

namespace orrery {

std::string exampleOf(const Program& program, std::string_view command) {
    // {0} is the program, {1} its scenario if it takes one, and {2} a key.
    static const std::map<std::string_view, std::string_view> kExamples{
        {"run", "{0} run{1} --seed 7 --ticks 500 --set {2}=4 --out first"},
        {"resume", "{0} resume first --ticks 1000"},
        {"fork", "{0} fork first --set {2}=6 --ticks 1500 --out second"},
        {"sweep", "{0} sweep{1} --vary {2}=4,6 --replicates 3 --ticks 200 --out swept"},
        {"export", "{0} export first --out actors"},
        {"check", "{0} check{1}"},
        {"serve", "{0} serve{1} --port 8000"},
        {"new", "{0} new mine"},
        {"console", "{0} console mygame"},
        {"bots", "{0} bots http://localhost:8642/ --count 100 --seconds 30"}};
    const auto line = [&](std::string_view of) {
        return fmt::format(fmt::runtime(kExamples.at(of)), program.name,
                           program.needsScenario ? " mine/scenario.toml" : "",
                           program.needsScenario ? "kinds.grazer.cost" : "PARAMETER");
    };
    if (!command.empty()) return "Example:\n  " + line(command);
    return fmt::format("Example:\n  {}\n  {}", line(program.needsScenario ? "new" : "check"), line("run"));
}

}  // namespace orrery
