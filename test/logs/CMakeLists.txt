add_executable(lens-log-check Main.cpp)
target_link_libraries(lens-log-check PRIVATE LensWorker)
add_dependencies(lens-tests lens-log-check)

add_executable(lens-log-claims Claims.cpp)
target_link_libraries(lens-log-claims PRIVATE LensWorker)
target_compile_options(lens-log-claims PRIVATE -O0)
add_dependencies(lens-tests lens-log-claims)
