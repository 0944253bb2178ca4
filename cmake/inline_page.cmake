# Writes OUTPUT: the HTML file PAGE with its stylesheet and module, and all that the module imports, inside it.
# The modules become one, so their top-level names must differ.
cmake_minimum_required(VERSION 3.16)

function(append_module path)
  get_filename_component(path ${path} ABSOLUTE)
  if(path IN_LIST seen)
    return()
  endif()
  list(APPEND seen ${path})
  get_filename_component(folder ${path} DIRECTORY)
  file(READ ${path} source)
  string(PREPEND source "\n")
  while(source MATCHES "\nimport [^;]* from \"([^\"]+)\";")
    string(REPLACE "${CMAKE_MATCH_0}" "" source "${source}")
    append_module(${folder}/${CMAKE_MATCH_1})
  endwhile()
  set(script "${script}${source}" PARENT_SCOPE)
  set(seen ${seen} PARENT_SCOPE)
endfunction()

get_filename_component(folder ${PAGE} DIRECTORY)
file(READ ${PAGE} page)

string(REGEX MATCH "<link rel=\"stylesheet\" href=\"([^\"]+)\">" link "${page}")
file(READ ${folder}/${CMAKE_MATCH_1} style)
string(REPLACE "${link}" "<style>\n${style}</style>" page "${page}")

string(REGEX MATCH "<script type=\"module\" src=\"([^\"]+)\">" tag "${page}")
append_module(${folder}/${CMAKE_MATCH_1})
string(REPLACE "${tag}" "<script type=\"module\">${script}" page "${page}")

file(WRITE ${OUTPUT} "${page}")
