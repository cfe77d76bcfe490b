option(GRAMLEARN_PYTHON "Build the Python package" OFF)
if(NOT GRAMLEARN_PYTHON)
  return()
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

pybind11_add_module(gramlearn_python NO_EXTRAS OPT_SIZE)
gramlearn_add_folders(gramlearn_python python/binding)
target_include_directories(gramlearn_python PRIVATE src)
target_compile_definitions(gramlearn_python PRIVATE GRAMLEARN_VERSION="${PROJECT_VERSION}")
target_link_libraries(gramlearn_python PRIVATE gramlearn::gramlearn)
target_link_options(gramlearn_python PRIVATE LINKER:--exclude-libs,ALL)

# With the folder `python` of the build on PYTHONPATH, the package works without being installed.
set(package_folder ${PROJECT_BINARY_DIR}/python/gramlearn)
set_target_properties(gramlearn_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package_folder})
file(MAKE_DIRECTORY ${package_folder})
file(GLOB package_files CONFIGURE_DEPENDS python/gramlearn/*.*)
foreach(file IN LISTS package_files ITEMS ${PROJECT_BINARY_DIR}/gramlearn)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package_folder}/${name} SYMBOLIC)
endforeach()

# What setup.py puts into a wheel beside the Python source.
install(TARGETS gramlearn_python gramlearn DESTINATION gramlearn COMPONENT wheel EXCLUDE_FROM_ALL)
