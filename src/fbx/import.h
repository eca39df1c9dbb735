// Autodesk's FBX, from version 7 on, in text or binary.
#ifndef VB_FBX_IMPORT_H
#define VB_FBX_IMPORT_H

#include "convert/conversion.h"

vb_reader vb_read_fbx;

#endif
