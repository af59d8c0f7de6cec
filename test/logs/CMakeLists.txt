add_executable(lens-log-check Main.cpp)
target_link_libraries(lens-log-check PRIVATE LensWorker)
add_dependencies(lens-tests lens-log-check)
