add_executable(lens-write-catalog
  Generator/Main.cpp
  Generator/Records.cpp
  Generator/Registries.cpp)
# TableGen is named by its file, since its target brings a second LLVMSupport.
target_link_libraries(lens-write-catalog PRIVATE $<TARGET_FILE:LLVMTableGen> MLIR LensOptions)
set_target_properties(lens-write-catalog PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(our_passes ${PROJECT_SOURCE_DIR}/lib/Passes/Passes.td)
set(include_folders ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
list(REMOVE_DUPLICATES include_folders)
add_custom_command(OUTPUT PackedCatalog.cpp DEPENDS lens-write-catalog ${our_passes}
  COMMAND lens-write-catalog PackedCatalog.cpp ${our_passes} ${include_folders})
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/PackedCatalog.cpp
  PROPERTIES COMPILE_OPTIONS -Wno-trigraphs)

add_library(LensCatalog STATIC Catalog.cpp PackedCatalog.cpp)
target_link_libraries(LensCatalog PUBLIC LensOptions)
