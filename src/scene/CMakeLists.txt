visbuf_module(scene SOURCES animation.c camera.c check.c environment.c framing.c instance.c light.c material.c mesh.c scene.c USES base)
