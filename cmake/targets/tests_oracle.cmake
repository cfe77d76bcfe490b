# Real programs for the oracle tests to run. They stand for other people's code, so they take none
# of the project's instrumentation.
if(NOT GRAMLEARN_TESTS)
  return()
endif()

add_executable(quirky tests/programs/quirky.cpp)
add_executable(quirky_static tests/programs/quirky.cpp)
target_link_options(quirky_static PRIVATE -static)
add_library(quirky_harness MODULE tests/programs/quirky.cpp)
foreach(program quirky quirky_static quirky_harness)
  target_compile_options(${program} PRIVATE -fno-exceptions -fno-sanitize=all)
  target_link_options(${program} PRIVATE -fno-sanitize=all LINKER:--as-needed)
  set_target_properties(${program} PROPERTIES PREFIX "" UNITY_BUILD OFF)
  add_dependencies(test_oracle ${program})
endforeach()
