# Joins what TableGen wrote into the folder PARTS, and writes the manual to OUTPUT.

file(READ ${PARTS}/Passes.md passes)
file(READ ${PARTS}/Interfaces.md interfaces)
foreach(part passes interfaces)
  string(REGEX REPLACE "<!--[^>]*-->" "" ${part} "${${part}}")
endforeach()
# The interfaces come under a title of their own, one level too high.
string(REGEX REPLACE "\n# [^\n]*" "" interfaces "${interfaces}")
string(REGEX REPLACE "\n## " "\n### " interfaces "${interfaces}")
string(REGEX REPLACE "\n### Methods:\n|\nNOTE: This method[^\n]*\n" "" interfaces "${interfaces}")
foreach(part passes interfaces)
  string(REGEX REPLACE " +\n" "\n" ${part} "${${part}}")
  string(REGEX REPLACE "\n\n\n+" "\n\n" ${part} "${${part}}")
  string(STRIP "${${part}}" ${part})
endforeach()
configure_file(${CMAKE_CURRENT_LIST_DIR}/../lib/Passes/Manual.md.in ${OUTPUT} @ONLY)
