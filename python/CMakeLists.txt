find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.SABIModule)
find_program(PATCHELF patchelf REQUIRED)
find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h REQUIRED)

python_add_library(visbuf_python MODULE WITH_SOABI USE_SABI 3.11
  core/arrays.c core/assets.c core/cameras.c core/dlpack.c core/glue.c core/layouts.c core/renderer.c core/scene.c)
set_target_properties(visbuf_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(visbuf_python SYSTEM PRIVATE ${DLPACK_INCLUDE_DIR})
target_link_libraries(visbuf_python PRIVATE visbuf)

# The component `python` is the content of the wheel.
install(DIRECTORY visbuf DESTINATION . COMPONENT python EXCLUDE_FROM_ALL PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include DESTINATION visbuf COMPONENT python EXCLUDE_FROM_ALL
  FILES_MATCHING PATTERN *.glsl)
visbuf_install_bundle(python "bundle_python_module(\"$<TARGET_FILE:visbuf_python>\" visbuf)")

if(VISBUF_TESTS)
  set(site ${CMAKE_CURRENT_BINARY_DIR}/site)
  add_test(NAME python_install COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --component python --prefix ${site})
  add_test(NAME python COMMAND Python::Interpreter -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/tests)
  set_tests_properties(python_install PROPERTIES LABELS gpu FIXTURES_SETUP python_site)
  set_tests_properties(python PROPERTIES LABELS gpu FIXTURES_REQUIRED python_site ENVIRONMENT PYTHONPATH=${site})
endif()
