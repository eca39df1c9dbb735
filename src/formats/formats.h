// The formats that visbuf parses itself.
#ifndef VB_FORMATS_FORMATS_H
#define VB_FORMATS_FORMATS_H

#include "convert/conversion.h"

vb_reader vb_read_obj, vb_read_ply, vb_read_stl, vb_read_off, vb_read_3mf;

#endif
