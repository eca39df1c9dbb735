visbuf_module(scene SOURCES animation.c bounds.c camera.c channel.c check.c environment.c framing.c graph.c instance.c light.c material.c mesh.c
  pose.c rig.c scene.c shader.c USES base link)
