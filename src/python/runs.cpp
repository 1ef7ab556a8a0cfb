#include <orrery/run/export.h>
#include <orrery/run/run.h>
#include <orrery/run/sweep.h>
#include <orrery/serve/serve.h>

#include "python/pulse.h"
#include "run/files.h"
#include "run/run_folder.h"
#include "run/run_json.h"

namespace orrery::python {
namespace {

/// Calls `go(options)` without the GIL, and returns the run's folder.
py::bytes attend(RunOptions options, py::handle keepGoing, const std::function<RunResult(const RunOptions&)>& go) {
    Pulse pulse(keepGoing);
    options.keepGoing = [&](Tick) { return pulse.keepGoing(); };
    std::optional<py::gil_scoped_release> released(std::in_place);
    const RunResult result = go(options);
    released.reset();
    pulse.rethrow();
    return result.folder.string();
}

py::bytes runModel(const Loader& loader, ModelRequest request, RunOptions options, py::handle keepGoing) {
    checkOutFolder(options.out);
    adoptEarlierRun(request, options);
    return attend(options, keepGoing, [&](const RunOptions& all) { return run(loader.load(request), all); });
}

// In these two the request's file is a run's folder.

void resumeModel(const Loader& loader, const ModelRequest& request, py::handle keepGoing) {
    attend({}, keepGoing, [&](const RunOptions& hooks) {
        return resumeRun(loader.load, {request.file, request.ticks, request.threads}, hooks);
    });
}

py::bytes forkModel(const Loader& loader, const ModelRequest& request, const RunOptions& options,
                    std::optional<Tick> at, py::handle keepGoing) {
    const ForkRequest fork{request.file, at, request.settings, request.seed, request.ticks, request.threads};
    return attend(options, keepGoing, [&](const RunOptions& all) { return forkRun(loader.load, fork, all); });
}

py::list exportModel(const Loader& loader, const std::string& folder, const std::string& out, std::optional<Tick> at) {
    std::optional<py::gil_scoped_release> released(std::in_place);
    const std::vector<std::filesystem::path> written = exportRun(loader.load, {folder, out, at});
    released.reset();
    py::list files;
    for (const std::filesystem::path& file : written) files.append(py::bytes(file.string()));
    return files;
}

#ifdef ORRERY_SERVER
py::bytes serveModel(const Loader& loader, const ModelRequest& request, const RunOptions& options,
                     const std::string& listen, std::optional<std::uint16_t> port, const std::string& cert,
                     const std::string& key, const std::string& publicUrl, py::handle onReady, py::handle keepGoing) {
    const auto tell = [&](const std::string& link) {
        const py::gil_scoped_acquire gil;
        onReady(link);
    };
    return attend(options, keepGoing, [&](const RunOptions& all) {
        return serve(loader.load, {request, all, {listen, port, cert, key, publicUrl}, tell});
    });
}
#endif

py::dict snapshotFiles(const std::string& folder) {
    py::dict files;
    for (const Tick tick : snapshotTicks(folder))
        files[py::int_(tick)] = py::bytes(snapshotFile(folder, tick).string());
    return files;
}

/// Returns why the first of the failed runs failed.
py::bytes sweepModel(const Loader& loader, const ModelRequest& model, const RunOptions& options,
                     const std::string& from, std::optional<Tick> at, const std::vector<std::string>& vary,
                     const std::string& design, std::uint64_t replicates, const std::string& shard,
                     py::handle keepGoing, py::handle progress) {
    SweepProgress last;
    const py::cpp_function report([&] {
        progress(last.done, last.runs);
        return keepGoing();
    });
    Pulse pulse(report);
    const auto watch = [&](const SweepProgress& now) {
        last = now;
        return pulse.keepGoing();
    };
    std::optional<py::gil_scoped_release> released(std::in_place);
    const SweepResult result = sweep(loader.load, {.model = model,
                                                   .run = options,
                                                   .from = from,
                                                   .at = at,
                                                   .vary = vary,
                                                   .design = design,
                                                   .replicates = replicates,
                                                   .shard = shard,
                                                   .keepGoing = watch});
    released.reset();
    pulse.rethrow();
    progress(result.progress.done, result.progress.runs);
    return result.firstFailure;
}

}  // namespace

void bindRuns(py::module_& module) {
    py::class_<RunOptions>(module, "Options")
        .def(py::init([](const std::string& out, std::optional<Tick> every, std::optional<Tick> keepEvery,
                         std::vector<std::string> record, std::uint8_t lineage) {
            return RunOptions{.out = out,
                              .every = every,
                              .record = std::move(record),
                              .keepEvery = keepEvery,
                              .lineage = LineageScope{lineage}};
        }));
    module.def("run", runModel);
    module.def("resume", resumeModel);
    module.def("fork", forkModel);
    module.def("export", exportModel);
    module.def("record_file", [](const std::string& kind) { return py::bytes(recordFileName(kind)); });
#ifdef ORRERY_SERVER
    module.def("serve", serveModel);
#endif
    module.def("snapshots", snapshotFiles);
    module.def("sweep", sweepModel);
}

}  // namespace orrery::python
