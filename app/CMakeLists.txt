add_compile_options(${untimed_options})

add_executable(packscope-worker worker_main.cpp)
target_link_libraries(packscope-worker PRIVATE packscope_core)
target_link_options(packscope-worker PRIVATE LINKER:--gc-sections)
set_target_properties(packscope-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${PACKSCOPE_LIB_DIR})
add_dependencies(packscope-worker packscope_modules)

# CLI11 is slow to compile, so one file wraps it for all programs.
add_library(packscope_arguments STATIC arguments.cpp completion.cpp man_page.cpp named_files.cpp)
target_link_libraries(packscope_arguments PUBLIC packscope_core PRIVATE CLI11::CLI11)
packscope_compile_by_folder(packscope_arguments)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(packscope-cli cli_main.cpp ${commands})
target_link_libraries(packscope-cli PRIVATE packscope_arguments)
packscope_compile_by_folder(packscope-cli)
add_dependencies(packscope-cli packscope-worker)

file(GLOB sources CONFIGURE_DEPENDS tensor/*.cpp)
# Highway's shared library would spend 3 ms of each start on timing the clock.
add_executable(packscope-tensor tensor_main.cpp ${sources} ../codecs/tensor/hdf5/instruction_sets.cpp)
target_link_libraries(packscope-tensor PRIVATE packscope_arguments packscope_reader_support packscope_tensor)
target_link_options(packscope-tensor PRIVATE LINKER:--gc-sections,--as-needed)
packscope_compile_by_folder(packscope-tensor "app tensor")

if(PACKSCOPE_WINDOW)
  add_executable(packscope window_main.cpp plot_command.cpp race_command.cpp)
  target_link_libraries(packscope PRIVATE packscope_ui packscope_arguments)
  packscope_compile_by_folder(packscope)
  add_dependencies(packscope packscope-worker)
endif()
