if(NOT TARGET visbuf_view)
  return()
endif()

visbuf_test(viewer_navigation LABEL cpu SOURCES navigation.c LIBRARIES viewer_model)
visbuf_test(viewer_actions LABEL gpu SOURCES actions.c LIBRARIES viewer_model cli_runner)
visbuf_test(viewer_window LABEL gpu SOURCES window.c desktop.c LIBRARIES cli_runner)
target_compile_definitions(test_viewer_window PRIVATE VISBUF_PROGRAM="$<TARGET_FILE:visbuf_cli>")
