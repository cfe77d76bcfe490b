find_package(CLI11 REQUIRED)

add_executable(gramlearn)
gramlearn_add_folders(gramlearn apps/cli)
target_compile_definitions(gramlearn PRIVATE GRAMLEARN_VERSION="${PROJECT_VERSION}")
target_link_libraries(gramlearn PRIVATE gramlearn::gramlearn CLI11::CLI11 fmt::fmt)
