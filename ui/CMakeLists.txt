file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(packscope_ui STATIC ${sources})
set_target_properties(packscope_ui PROPERTIES AUTOMOC ON)
target_link_libraries(packscope_ui PUBLIC packscope_core Qt6::Widgets PRIVATE Qt6::Charts Qt6::Svg Qt6::Concurrent Qt6::DBus)
packscope_compile_by_folder(packscope_ui
  "style support charts tables" "inspector pages demo" "models sidebar window session")
target_compile_options(packscope_ui PRIVATE ${untimed_options})
# It runs over a million values for each move of a slider.
set_source_files_properties(charts/shades.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

set(resource_folder ${PROJECT_SOURCE_DIR}/resources)
file(GLOB resources CONFIGURE_DEPENDS ${resource_folder}/icons/* ${resource_folder}/photos/*g ${resource_folder}/*.qss
  ${resource_folder}/report/*)
qt_add_resources(packscope_ui resources PREFIX / BASE ${resource_folder} FILES ${resources})
