# Runs at install time, with the variables that Dist.cmake sets.
cmake_policy(VERSION 3.25...4.4)
cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX OUTPUT_VARIABLE bundle)
string(PREPEND bundle "$ENV{DESTDIR}")

# Makes a stripped copy, under the name that the loader asks for.
function(bundle_file file folder)
  cmake_path(GET file FILENAME name)
  set(copy "${bundle}/${folder}/${name}")
  message(STATUS "Bundling: ${copy}")
  file(MAKE_DIRECTORY "${bundle}/${folder}")
  execute_process(COMMAND "${CMAKE_STRIP}" --strip-unneeded -o "${copy}" "${file}" COMMAND_ERROR_IS_FATAL ANY)
  # The build's search path names folders of this machine.
  file(READ_ELF "${copy}" RPATH rpath RUNPATH runpath)
  if("${rpath};${runpath}" MATCHES "(^|[;:])/")
    file(RPATH_SET FILE "${copy}" NEW_RPATH "$ORIGIN/../lib")
  endif()
endfunction()

file(GET_RUNTIME_DEPENDENCIES
  EXECUTABLES "${program}"
  RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|util|resolv)\\.so")

bundle_file("${program}" bin)
foreach(file IN LISTS libraries)
  bundle_file("${file}" lib)
endforeach()
file(CREATE_LINK "${library_soname}" "${bundle}/lib/libvisbuf.so" SYMBOLIC)
