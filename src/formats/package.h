// A ZIP file in memory, whose parts are named by URIs.
#ifndef VB_FORMATS_PACKAGE_H
#define VB_FORMATS_PACKAGE_H

#include "convert/conversion.h"
#include "formats/xml.h"

typedef struct vb_package vb_package;

// Of the conversion's file.
vb_package *vb_package_open(vb_conversion *job);
void vb_package_close(vb_package *package);

bool vb_package_holds(vb_package *package, const char *part);
// The bytes last until the package is closed.
bool vb_package_read(vb_package *package, const char *part, vb_bytes *bytes, vb_error *error);
// Parses a part as it is inflated, and closes the parser.
bool vb_package_parse(vb_package *package, const char *part, vb_xml *xml);

#endif
