# The pages, and the server if libmicrohttpd is there. grid, compare and logos need only the exported page.
option(SIDEEYE_SERVER "Build the web server, if libmicrohttpd is found" ON)
if(SIDEEYE_SERVER)
  pkg_check_modules(microhttpd IMPORTED_TARGET libmicrohttpd>=0.9.71)
endif()

find_files(page_files src/web/page/*.html src/web/page/*.css src/web/page/*.js src/web/page/*.svg)
add_custom_command(
  OUTPUT embedded_export.c
  COMMAND ${CMAKE_COMMAND} -DPAGE=${PROJECT_SOURCE_DIR}/src/web/page/export/page.html -DOUTPUT=export.html -P
          ${PROJECT_SOURCE_DIR}/cmake/inline_page.cmake
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_BINARY_DIR} -DFILES=export.html -DTABLE=embedded_export
          -DOUTPUT=embedded_export.c -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${page_files} cmake/inline_page.cmake cmake/embed.cmake
  VERBATIM)
target_sources(sideeye_command PRIVATE embedded_export.c)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET libwebp)
target_link_libraries(sideeye_command PUBLIC PkgConfig::webp)

if(SIDEEYE_SERVER AND microhttpd_FOUND)
  set(samples sample crowding landing-a landing-b driving logo-crest logo-mark)
  list(TRANSFORM samples REPLACE ".+" "docs/images/\\0.png")
  list(FILTER page_files EXCLUDE REGEX "/export/")
  embed(embedded_site ${page_files} ${samples})
  find_files(server_sources src/web/*.c)
  target_sources(sideeye_command PRIVATE ${server_sources} embedded_site.c)
  target_compile_definitions(sideeye_command PRIVATE SIDEEYE_HAS_SERVER)
  target_link_libraries(sideeye_command PUBLIC PkgConfig::microhttpd)
else()
  message(STATUS "Building without the web server")
endif()
