# The fork server and the harness host run inside or beside other people's code, so they take none
# of the project's instrumentation. The library carries both, and so works wherever it is copied.
set(helper_folder ${PROJECT_BINARY_DIR}/helpers)

add_library(fork_server MODULE apps/helpers/fork_server.cpp)
add_executable(harness_host apps/helpers/harness_host.cpp apps/helpers/fuzzer_runtime.cpp)
set_target_properties(harness_host PROPERTIES ENABLE_EXPORTS ON)
foreach(helper fork_server harness_host)
  target_include_directories(${helper} PRIVATE src)
  target_compile_options(${helper} PRIVATE -O2 -fno-exceptions -fno-sanitize=all)
  target_link_options(${helper} PRIVATE -s -fno-sanitize=all LINKER:--as-needed LINKER:-z,now)
  set_target_properties(${helper} PROPERTIES PREFIX "" SUFFIX "" UNITY_BUILD OFF
    LIBRARY_OUTPUT_DIRECTORY ${helper_folder} RUNTIME_OUTPUT_DIRECTORY ${helper_folder})
endforeach()
target_link_options(fork_server PRIVATE LINKER:-z,initfirst)

add_custom_command(OUTPUT ${helper_folder}/embed.o
  COMMAND ${CMAKE_CXX_COMPILER} -c ${PROJECT_SOURCE_DIR}/apps/helpers/embed.S -o embed.o
  DEPENDS apps/helpers/embed.S fork_server harness_host
  WORKING_DIRECTORY ${helper_folder} VERBATIM)
target_sources(gramlearn_library PRIVATE ${helper_folder}/embed.o)
