# SPDX-License-Identifier: MIT
add_library(packscope_filters STATIC columns.cpp delta.cpp distances.cpp likeness.cpp limits.cpp narrowing.cpp
  plain_fields.cpp plain_layout.cpp plain_numbers.cpp plain_pattern.cpp plain_strides.cpp round.cpp shuffle.cpp spread.cpp)
set_target_properties(packscope_filters PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(packscope_filters PUBLIC ${PROJECT_SOURCE_DIR} ../include)
set_source_files_properties(columns.cpp distances.cpp limits.cpp narrowing.cpp plain_strides.cpp spread.cpp
  PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3>)
target_link_libraries(packscope_filters PUBLIC hwy::hwy)
