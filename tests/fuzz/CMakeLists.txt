# Each test replays its seeds, then tries a fixed number of changes, the same ones every time.
# For that they ignore the values compared, among which are addresses.
function(add_fuzzer name runs)
  add_executable(fuzz_${name} fuzz_${name}.c support.c)
  target_link_libraries(fuzz_${name} PRIVATE sideeye_command sideeye_objects -fsanitize=fuzzer ${ARGN})
  file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/*)
  list(JOIN seeds , seeds) # a folder would be read in the file system's order
  add_test(NAME fuzz_${name} COMMAND fuzz_${name} -seed=1 -runs=${runs} -seed_inputs=${seeds}
                                -use_cmp=0 -malloc_limit_mb=512 -close_fd_mask=3)
  set_tests_properties(fuzz_${name} PROPERTIES LABELS fuzz)
endfunction()

add_fuzzer(gaze 5000)
add_fuzzer(list 5000)
add_fuzzer(options 20000 -Wl,--wrap=options_parse)
add_fuzzer(picture 3000 z)
add_fuzzer(result 3000)
add_fuzzer(weights 10000)
add_fuzzer(y4m 20000)
if(microhttpd_FOUND)
  add_fuzzer(request 2000)
endif()
