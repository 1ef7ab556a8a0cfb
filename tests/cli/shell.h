#pragma once

#include <sys/wait.h>

#include <string>

#include "support/scratch.h"

namespace orrery {

class InShell : public scratch::InScratchFolder {
protected:
    /// Runs a script in which `orrery` is the program and $meadow a scenario. Returns its exit status.
    int shell(const std::string& script) {
        scratch::writeFile(
            "script", "PATH=$(dirname '" ORRERY "'):$PATH; meadow='" PROJECT_DIR "/scenarios/meadow.toml'\n" + script);
        const int status = std::system("bash script >stdout 2>stderr");
        out = scratch::contentsOf("stdout");
        err = scratch::contentsOf("stderr");
        return WEXITSTATUS(status);
    }

    static std::string digestIn(const std::string& folder) {
        const std::string json = scratch::contentsOf(folder + "/run.json");
        return json.substr(json.find("\"digest\""), 28);
    }

    std::string out;
    std::string err;
};

}  // namespace orrery
