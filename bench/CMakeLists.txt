# The plain C++ models that the engine is measured against, built as their authors state.
foreach(model meadow abm)
    add_executable(baseline_${model} baselines/${model}.cpp)
    target_compile_options(baseline_${model} PRIVATE -O2)
endforeach()
