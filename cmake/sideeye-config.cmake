include("${CMAKE_CURRENT_LIST_DIR}/sideeye-targets.cmake")
