visbuf_module(scene USES base link SOURCES
  animation.c bounds.c camera.c channel.c check.c emptiness.c environment.c exposure.c framing.c graph.c instance.c
  journal.c light.c material.c mesh.c pose.c rig.c scene.c seen.c shader.c viewpoints.c)
