# SPDX-License-Identifier: MIT
add_library(packscope_filters STATIC delta.cpp round.cpp shuffle.cpp)
set_target_properties(packscope_filters PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(packscope_filters PUBLIC ${PROJECT_SOURCE_DIR} ../include)
target_link_libraries(packscope_filters PUBLIC hwy::hwy)
