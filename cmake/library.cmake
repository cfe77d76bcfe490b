find_package(absl REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)
find_library(RE2_LIBRARY re2 REQUIRED)  # Debian 12 ships no CMake package for it

add_library(gramlearn_library STATIC)
add_library(gramlearn::gramlearn ALIAS gramlearn_library)
set_target_properties(gramlearn_library PROPERTIES OUTPUT_NAME gramlearn EXPORT_NAME gramlearn)
target_compile_features(gramlearn_library PUBLIC cxx_std_23)
target_include_directories(gramlearn_library
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
  PRIVATE src)
target_link_libraries(gramlearn_library PRIVATE
  absl::flat_hash_map absl::flat_hash_set absl::strings fmt::fmt nlohmann_json::nlohmann_json SQLite3::SQLite3
  Threads::Threads ${RE2_LIBRARY} ${CMAKE_DL_LIBS})

# Each line is one translation unit of a unity build, the slowest first.
gramlearn_add_folders(gramlearn_library src/learn)
gramlearn_add_folders(gramlearn_library src/grammar src/formats src/algebra src/export src/parse
                      src/generate src/fuzz src/readable src/report)
gramlearn_add_folders(gramlearn_library src/oracle src/score src/run src/diff)
gramlearn_add_folders(gramlearn_library src/diagnosis src/compare src/teacher src/papers)

# A folder may use only the folders before it.
set(folders grammar formats algebra export parse generate fuzz oracle score diagnosis compare teacher papers
            readable learn run diff report)

# So may a layer of the learner.
set(learner_layers learn/ask learn/model learn/core learn/propose learn/lex learn/present learn/resume)
foreach(order folders learner_layers)
  list(JOIN ${order} "," layers)
  add_custom_target(check_${order} COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/src
                    -DLAYERS=${layers} -P ${CMAKE_CURRENT_LIST_DIR}/check_layers.cmake VERBATIM)
  add_dependencies(gramlearn_library check_${order})
endforeach()
