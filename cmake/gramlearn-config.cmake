# Defines gramlearn::gramlearn. The library is static, so its own dependencies are linked too.
include(CMakeFindDependencyMacro)
find_dependency(absl)
find_dependency(fmt)
find_dependency(nlohmann_json)
find_dependency(SQLite3)
find_dependency(Threads)

include(${CMAKE_CURRENT_LIST_DIR}/gramlearn-targets.cmake)
