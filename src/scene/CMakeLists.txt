visbuf_module(scene SOURCES camera.c check.c environment.c framing.c instance.c light.c material.c mesh.c scene.c USES base)
