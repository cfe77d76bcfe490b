# The oracle of bench/drivers/run.py, as a program and as a harness.
if(NOT GRAMLEARN_BENCHMARKS)
  return()
endif()

add_library(json_oracle_code OBJECT bench/drivers/json_oracle.cpp)
target_link_libraries(json_oracle_code PRIVATE nlohmann_json::nlohmann_json)
add_executable(json_oracle $<TARGET_OBJECTS:json_oracle_code>)
add_library(json_harness MODULE $<TARGET_OBJECTS:json_oracle_code>)
set_target_properties(json_harness PROPERTIES PREFIX "")
add_custom_target(bench_drivers DEPENDS gramlearn json_oracle json_harness)
