add_executable(lens-log-check Main.cpp)
target_link_libraries(lens-log-check PRIVATE LensWorker)
target_compile_options(lens-log-check PRIVATE -O0)
add_dependencies(lens-tests lens-log-check)
