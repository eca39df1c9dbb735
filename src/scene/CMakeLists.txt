visbuf_module(scene SOURCES camera.c check.c framing.c instance.c light.c material.c mesh.c scene.c USES base)
