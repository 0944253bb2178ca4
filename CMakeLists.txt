cmake_minimum_required(VERSION 3.16)
project(sideeye-cl VERSION 0.1.0 LANGUAGES C DESCRIPTION "What a person takes in of a picture at one glance")

option(SIDEEYE_WERROR "Treat warnings as errors" OFF)
option(SIDEEYE_SANITIZE "Build with the address and undefined-behaviour sanitizers, and the fuzzers; needs Clang" OFF)
option(BUILD_TESTING "Build the tests" ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_XOPEN_SOURCE=700 CL_TARGET_OPENCL_VERSION=120)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes
                    $<$<BOOL:${SIDEEYE_WERROR}>:-Werror>)
if(SIDEEYE_SANITIZE)
  include(cmake/sanitize.cmake)
endif()

find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(clblast REQUIRED IMPORTED_TARGET clblast)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libjpeg libpng libdeflate lcms2 libexif libwebp libwebpdemux)
find_library(CSV_LIBRARY csv)
if(NOT CSV_LIBRARY)
  message(FATAL_ERROR "libcsv was not found")
endif()

function(find_files variable)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${ARGN})
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

function(embed table)
  add_custom_command(
    OUTPUT ${table}.c
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${ARGN}" -DTABLE=${table} -DOUTPUT=${table}.c
            -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${ARGN} cmake/embed.cmake
    VERBATIM)
endfunction()

find_files(kernel_headers cl/*.h)
find_files(kernels cl/*.cl)
find_files(default_weights weights/fast.safetensors)
embed(embedded_kernels ${kernel_headers} ${kernels})
embed(embedded_weights ${default_weights})

# Larger weights are found beside the library.
set(weights_folder sideeye-weights)
find_files(large_weights weights/fgn.safetensors)
file(COPY ${large_weights} DESTINATION ${weights_folder})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${large_weights})

# The library and the command each have their own copy of these.
find_files(base_sources src/base/*.c)
add_library(sideeye_base STATIC ${base_sources})
target_include_directories(sideeye_base PUBLIC include src .)
target_link_libraries(sideeye_base PUBLIC m)

# The tests link these objects to reach what the shared library hides.
find_files(library_sources src/*.c)
list(FILTER library_sources EXCLUDE REGEX "^src/(base|cli|design|tool|video|web)/")
add_library(sideeye_objects OBJECT ${library_sources} embedded_kernels.c embedded_weights.c)
target_compile_definitions(sideeye_objects PRIVATE SIDEEYE_VERSION="${PROJECT_VERSION}"
                                                   SIDEEYE_WEIGHTS_FOLDER="${weights_folder}")
target_link_libraries(sideeye_objects PUBLIC sideeye_base OpenCL::OpenCL PkgConfig::clblast PkgConfig::jansson
                                             PkgConfig::codecs Threads::Threads ${CMAKE_DL_LIBS})

add_library(sideeye SHARED)
target_link_libraries(sideeye PRIVATE sideeye_objects)
target_include_directories(sideeye PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(sideeye PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

# All of the command but main, which the fuzzers link too.
find_files(command_sources src/cli/*.c src/design/*.c src/tool/*.c src/video/*.c bench/*.c)
list(REMOVE_ITEM command_sources src/cli/main.c)
add_custom_target(
  commit
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${PROJECT_BINARY_DIR}/commit.c -P
          ${PROJECT_SOURCE_DIR}/cmake/commit.cmake
  BYPRODUCTS commit.c
  VERBATIM)
add_library(sideeye_command STATIC ${command_sources} ${PROJECT_BINARY_DIR}/commit.c)
add_dependencies(sideeye_command commit)
target_link_libraries(sideeye_command PUBLIC sideeye_base PkgConfig::jansson ${CSV_LIBRARY} Threads::Threads)

# The command links the shared library, so it can reach nothing else of it but the public API.
add_executable(sideeye-cl src/cli/main.c)
target_link_libraries(sideeye-cl PRIVATE sideeye_command sideeye)
set_target_properties(sideeye-cl PROPERTIES BUILD_RPATH_USE_ORIGIN ON)
include(cmake/web.cmake)
include(examples/examples.cmake)
include(cmake/install.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
