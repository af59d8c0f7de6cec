# Built by scripts/lint, against the headers and libraries of the clang-tidy that it runs.
find_program(LENS_CLANG_TIDY clang-tidy-22)
if(NOT LENS_CLANG_TIDY)
  return()
endif()
file(REAL_PATH ${LENS_CLANG_TIDY} tidy)
cmake_path(GET tidy PARENT_PATH tools)
include_directories(SYSTEM ${tools}/../include)
add_compile_options(-O0)

add_library(OwnCodeOnly MODULE EXCLUDE_FROM_ALL OwnCodeOnly.cpp)
add_library(TidyInCompiler MODULE EXCLUDE_FROM_ALL TidyInCompiler.cpp)
# Each module registers its checks from a static constructor.
file(GLOB checks ${tools}/../lib/libclangTidy*Module.a)
target_link_directories(TidyInCompiler PRIVATE ${tools}/../lib)
target_link_libraries(TidyInCompiler PRIVATE -Wl,--whole-archive ${checks} -Wl,--no-whole-archive
  -l:libclangTidyUtils.a -l:libclangTidy.a -l:libclangIncludeCleaner.a -l:libclangQuery.a)
add_custom_target(lens-lint-plugins DEPENDS OwnCodeOnly TidyInCompiler)
