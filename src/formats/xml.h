// XML's elements, in the order that they start and end.
#ifndef VB_FORMATS_XML_H
#define VB_FORMATS_XML_H

#include "base/file.h"

// Names and values in turn, and then NULL.
typedef const char **vb_attributes;

// An element's name has no prefix. A function that fails has set the error.
typedef struct vb_xml {
    bool (*start)(void *user, const char *name, vb_attributes attributes);
    bool (*end)(void *user, const char *name, const char *text); // the start of what it holds after its last child
    void *user;
    vb_error *error;
    // The rest starts as zeros.
    struct XML_ParserStruct *parser;
    char text[64];
    size_t text_size;
} vb_xml;

// Takes the file in pieces, and then an empty one.
bool vb_xml_parse(vb_xml *xml, vb_bytes piece);
void vb_xml_close(vb_xml *xml);

// NULL if there is none. Its prefix does not matter.
const char *vb_xml_attribute(vb_attributes attributes, const char *name);
// The same, but empty if there is none.
const char *vb_xml_text(vb_attributes attributes, const char *name);

#endif
