# Built by scripts/lint, against the headers of the clang-tidy that it runs.
find_program(LENS_CLANG_TIDY clang-tidy-22)
if(LENS_CLANG_TIDY)
  file(REAL_PATH ${LENS_CLANG_TIDY} tidy)
  cmake_path(GET tidy PARENT_PATH tools)
  add_library(OwnCodeOnly MODULE EXCLUDE_FROM_ALL OwnCodeOnly.cpp)
  target_include_directories(OwnCodeOnly SYSTEM PRIVATE ${tools}/../include)
endif()
