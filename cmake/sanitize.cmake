# Any finding of the sanitizers ends the program. .ci/sanitize has their run-time options.
if(NOT CMAKE_C_COMPILER_ID STREQUAL Clang)
  message(FATAL_ERROR "SIDEEYE_SANITIZE needs Clang: set CC=clang")
endif()
add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -gline-tables-only)
add_compile_options(-fsanitize-ignorelist=${CMAKE_CURRENT_LIST_DIR}/sanitize-ignore.txt)
add_link_options(-fsanitize=address,undefined)

# Where the kernel randomises 32 bits of an address, it may load a position-independent program into the range that
# the address sanitizer of Clang 17 or older takes for its heap. A program at a fixed address is clear of it.
string(APPEND CMAKE_EXE_LINKER_FLAGS " -no-pie")

# The fuzzers steer by these sources. Counting in the rest would only slow its tests.
file(GLOB_RECURSE parsers CONFIGURE_DEPENDS src/base/nearest.c src/cli/*.c src/design/*.c src/image/*.c src/tool/*.c
     src/video/*.c src/web/*.c src/nn/architecture*.c src/nn/safetensors.c src/nn/weights*.c src/train/checkpoint.c
     src/viewing/setup.c src/viewing/view.c src/device/stored_tuning.c)
set_source_files_properties(${parsers} PROPERTIES COMPILE_OPTIONS
                            -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp)
