# Each fuzzer compiles what it tests for itself, with sanitizers. None is part
# of a normal build: see scripts/fuzz.
function(add_fuzzer name)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE sources)
  add_executable(${name} EXCLUDE_FROM_ALL ${sources})
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(${name} PRIVATE ${sanitizers} -O1 -g1 -UNDEBUG -D_GLIBCXX_ASSERTIONS)
  target_link_options(${name} PRIVATE ${sanitizers})
  target_link_libraries(${name} PRIVATE LensOptions nlohmann_json::nlohmann_json)
  # clang-tidy would otherwise check each of those sources twice.
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

file(GLOB syntax RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/lib/Syntax/*.cpp)
add_fuzzer(fuzz-index test/fuzz/IndexFuzzer.cpp lib/Support/Strings.cpp ${syntax})
file(GLOB log RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/lib/Log/*.cpp)
add_fuzzer(fuzz-log test/fuzz/LogFuzzer.cpp lib/Diff/Align.cpp lib/Diff/Diff.cpp
  lib/Diff/Identity.cpp lib/Diff/KeyedListing.cpp lib/Support/Strings.cpp lib/Tool/ToolHelp.cpp
  lib/Tool/ToolMessages.cpp lib/Diff/InferredLinks.cpp lib/Diff/PrintedOps.cpp
  lib/Diff/Replacements.cpp lib/Diff/TextMatches.cpp ${log} ${syntax})
add_fuzzer(fuzz-messages test/fuzz/MessageFuzzer.cpp lib/Support/Strings.cpp
  lib/Syntax/Text.cpp server/support/Json.cpp server/lsp/Connection.cpp server/lsp/Convert.cpp)

# Keeps the fuzzers' own sources compiling.
add_library(LensFuzzEntries OBJECT IndexFuzzer.cpp LogFuzzer.cpp MessageFuzzer.cpp)
target_link_libraries(LensFuzzEntries PRIVATE LensOptions nlohmann_json::nlohmann_json)
target_compile_options(LensFuzzEntries PRIVATE -O0)
add_dependencies(lens-tests LensFuzzEntries)
