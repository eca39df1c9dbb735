#include "formats/xml.h"

#include "base/maths.h"

#include <expat.h>
#include <string.h>

static const char *without_prefix(const char *name) {
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *vb_xml_attribute(vb_attributes attributes, const char *name) {
    for (; *attributes; attributes += 2)
        if (strcmp(without_prefix(*attributes), name) == 0 && strncmp(*attributes, "xmlns:", strlen("xmlns:")) != 0)
            return attributes[1];
    return NULL;
}

const char *vb_xml_text(vb_attributes attributes, const char *name) {
    const char *value = vb_xml_attribute(attributes, name);
    return value ? value : "";
}

static void stop(const vb_xml *xml) {
    vb_error_prefix(xml->error, "line %lu", XML_GetCurrentLineNumber(xml->parser));
    XML_SetElementHandler(xml->parser, NULL, NULL);
    XML_StopParser(xml->parser, false);
}

static void start_element(void *context, const char *name, const char **attributes) {
    vb_xml *xml = context;
    xml->text_size = 0;
    if (!xml->start(xml->user, without_prefix(name), attributes))
        stop(xml);
}

static void end_element(void *context, const char *name) {
    vb_xml *xml = context;
    xml->text[xml->text_size] = '\0';
    xml->text_size = 0;
    if (xml->end && !xml->end(xml->user, without_prefix(name), xml->text))
        stop(xml);
}

static void keep_text(void *context, const char *text, int size) {
    vb_xml *xml = context;
    for (int i = 0; i < size && xml->text_size + 1 < sizeof xml->text; i++)
        if (xml->text_size || (unsigned char)text[i] > ' ')
            xml->text[xml->text_size++] = text[i];
}

bool vb_xml_parse(vb_xml *xml, vb_bytes piece) {
    if (!xml->parser) {
        if (!(xml->parser = XML_ParserCreate(NULL)))
            return vb_fail(xml->error, VB_ERROR_MEMORY, "out of host memory");
        XML_SetUserData(xml->parser, xml);
        XML_SetElementHandler(xml->parser, start_element, end_element);
        XML_SetCharacterDataHandler(xml->parser, keep_text);
    }
    size_t done = 0;
    do {
        size_t size = VB_MIN(piece.size - done, 1 << 20);
        if (XML_Parse(xml->parser, size ? (const char *)piece.data + done : "", (int)size, !size) != XML_STATUS_OK) {
            enum XML_Error code = XML_GetErrorCode(xml->parser);
            return code != XML_ERROR_ABORTED &&
                   vb_fail(xml->error, code == XML_ERROR_NO_MEMORY ? VB_ERROR_MEMORY : VB_ERROR_FORMAT,
                           "line %lu: it is not valid XML: %s", XML_GetCurrentLineNumber(xml->parser),
                           XML_ErrorString(code));
        }
        done += size;
    } while (done < piece.size);
    return true;
}

void vb_xml_close(vb_xml *xml) {
    XML_ParserFree(xml->parser);
    xml->parser = NULL;
}
