// The formats that Assimp parses.
#ifndef VB_ASSIMP_IMPORT_H
#define VB_ASSIMP_IMPORT_H

#include "convert/conversion.h"

vb_reader vb_read_collada, vb_read_3ds;

#endif
