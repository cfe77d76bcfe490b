# Turns each file of src/report/assets into a string constant: page.html becomes page_html.
file(GLOB assets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/report/assets/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${assets})
set(constants "")
foreach(asset IN LISTS assets)
  cmake_path(GET asset FILENAME name)
  string(MAKE_C_IDENTIFIER ${name} name)
  file(READ ${asset} text)
  string(APPEND constants "inline constexpr const char* ${name} = R\"asset(${text})asset\";\n")
endforeach()
file(CONFIGURE OUTPUT generated/report/assets.hpp @ONLY
     CONTENT "#pragma once\nnamespace gramlearn::report {\n@constants@}\n")
target_include_directories(gramlearn_library PRIVATE ${PROJECT_BINARY_DIR}/generated)
