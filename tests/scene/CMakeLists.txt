visbuf_test(scene_content LABEL cpu SOURCES content.c LIBRARIES vb_scene)
visbuf_test(scene_instances LABEL cpu SOURCES instances.c LIBRARIES vb_scene)
visbuf_test(scene_cameras LABEL cpu SOURCES cameras.c LIBRARIES vb_scene)
visbuf_test(scene_poses LABEL cpu SOURCES poses.c LIBRARIES vb_scene)
