pkg_check_modules(check REQUIRED IMPORTED_TARGET check)

file(GLOB support_sources CONFIGURE_DEPENDS support*.c)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC sideeye_objects PkgConfig::check)
target_compile_definitions(test_support PUBLIC SOURCE_ROOT="${PROJECT_SOURCE_DIR}")

file(GLOB test_sources CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS test_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

# Debian's pytest, Pillow and NumPy belong to this interpreter, whichever comes first on the path.
set(SIDEEYE_TEST_PYTHON /usr/bin/python3 CACHE FILEPATH "The Python that runs the command's tests")
file(GLOB command_tests CONFIGURE_DEPENDS command/test_*.py)
foreach(script IN LISTS command_tests)
  get_filename_component(name ${script} NAME_WE)
  string(REPLACE test_ command_ name ${name})
  add_test(NAME ${name} COMMAND ${SIDEEYE_TEST_PYTHON} -B -m pytest -q -p no:cacheprovider ${script})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT SIDEEYE_CL=$<TARGET_FILE:sideeye-cl>)
endforeach()

if(SIDEEYE_SANITIZE)
  add_subdirectory(fuzz)
endif()
