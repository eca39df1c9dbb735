visbuf_module(demo USES image scene import formats fbx assimp SOURCES
  builder.c flight.c load.c model.c noise.c paint.c shapes.c spheres.c worlds.c
  jungle/jungle.c jungle/materials.c jungle/plants.c
  town/blocks.c town/church.c town/country.c town/facade_parts.c town/house.c town/lamps.c town/materials.c
  town/plants.c town/river.c town/roof.c town/square.c town/street_parts.c town/town.c)
