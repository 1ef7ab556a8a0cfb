# Chooses the one Python that the package is built for and that games' scripts run on.

function(orrery_has_numpy accepted interpreter)
    execute_process(COMMAND ${interpreter} -c "import numpy" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
    if(NOT status EQUAL 0)
        set(${accepted} FALSE PARENT_SCOPE)
    endif()
endfunction()

# The first python3 on the PATH is often a version manager's, without the system's packages.
find_program(Python_EXECUTABLE python3 VALIDATOR orrery_has_numpy)
if(NOT Python_EXECUTABLE)
    message(FATAL_ERROR "No python3 on the PATH has NumPy. Install it, or pass -DORRERY_PYTHON=OFF -DORRERY_SCRIPTS=OFF.")
endif()
