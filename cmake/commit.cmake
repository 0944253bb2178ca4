# Writes ROOT's commit to OUTPUT as C, leaving the file alone if it has not changed.
if(EXISTS ${ROOT}/.git)
  execute_process(
    COMMAND git describe --always --abbrev=12 --dirty --exclude=*
    WORKING_DIRECTORY ${ROOT}
    OUTPUT_VARIABLE commit
    OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(NOT commit)
  set(commit unknown)
endif()
file(WRITE ${OUTPUT}.new "const char source_commit[] = \"${commit}\";\n")
configure_file(${OUTPUT}.new ${OUTPUT} COPYONLY)
