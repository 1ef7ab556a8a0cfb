# It needs the headers of the very clang that loads it. Without them, linting only takes longer.
find_program(LLVM_CONFIG llvm-config-19)
execute_process(COMMAND ${LLVM_CONFIG} --includedir OUTPUT_VARIABLE headers OUTPUT_STRIP_TRAILING_WHITESPACE)

if(EXISTS ${headers}/clang/AST/ASTContext.h AND EXISTS ${headers}/llvm/Support/Registry.h)
    add_library(tidy_scope MODULE tidy_scope.cpp)
    target_include_directories(tidy_scope SYSTEM PRIVATE ${headers})
    target_compile_options(tidy_scope PRIVATE -O0)
else()
    add_custom_target(tidy_scope)
endif()
